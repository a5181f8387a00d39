"""Build the shipped dictionary and thesaurus."""
