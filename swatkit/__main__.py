from swatkit.cli import start

start()
