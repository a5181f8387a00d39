"""Packs: the one file format for a language, an imported dictionary, a memory or a thesaurus."""
