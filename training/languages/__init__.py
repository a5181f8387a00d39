"""The lexicon for French, Italian, German, Dutch and Portuguese."""
