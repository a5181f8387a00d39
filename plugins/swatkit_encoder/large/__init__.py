"""Components on hub models, and the fusion-large system. They need the `large` extra."""
