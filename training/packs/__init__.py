"""Compile dictionary/ and the wordnets into the English tables and the packs."""
