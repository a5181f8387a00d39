"""The SemEval measures, and fitting weights to gold data."""
