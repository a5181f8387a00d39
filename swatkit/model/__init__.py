"""What flows through the engine: queries, what components exchange, and results."""
