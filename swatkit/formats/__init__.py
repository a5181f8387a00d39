"""The files that `swatkit run` reads and writes."""
