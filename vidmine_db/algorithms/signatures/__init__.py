"""Signature schemes and sequence linking. Arrays in, arrays out: no database."""
