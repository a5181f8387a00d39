"""`swatkit serve`: the JSON API and the reading page, on aiohttp."""
