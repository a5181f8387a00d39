"""The engine, and what it runs on: choosing components, opening them, and calling them."""
