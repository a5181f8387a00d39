from swatkit.cli import main

main(prog_name="swatkit")
