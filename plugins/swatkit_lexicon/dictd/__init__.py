"""FreeDict's dictionaries: on a DICT server (RFC 2229), or as files to import."""
