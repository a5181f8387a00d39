"""The commands that bring in dictionaries, thesauri, word lists and parallel text."""
