"""What the lexicon knows of English: its words, their meanings, and the phrases they make."""
