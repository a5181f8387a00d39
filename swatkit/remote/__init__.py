"""The request layer: one HTTP session, the cache, and the rules for calling a service."""
