"""The recipes that build the tables and the encoder in the wheel. See docs/training.md."""
