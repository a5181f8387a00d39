"""The recipe for the shipped encoder."""
