"""What the engine runs on: choosing components, opening them, and batching calls to them."""
