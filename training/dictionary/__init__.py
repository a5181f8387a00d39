"""Tools for the text in dictionary/: its notation, its checker, and worksheets for its writers."""
