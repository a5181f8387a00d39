"""Reading and writing users' files: errors that name the file, and no half-written output."""

from swatkit.files.inputs import check_not_an_input, note_input
from swatkit.files.markup import language_of, read_elements
from swatkit.files.reading import (
    Skipped,
    decompressed,
    display_name,
    format_suffix,
    printable,
    read_lines,
    read_text,
)
from swatkit.files.tables import read_rows, read_table
from swatkit.files.writing import replacing

__all__ = [
    "Skipped",
    "check_not_an_input",
    "decompressed",
    "display_name",
    "format_suffix",
    "language_of",
    "note_input",
    "printable",
    "read_elements",
    "read_lines",
    "read_rows",
    "read_table",
    "read_text",
    "replacing",
]
