"""Signatures, inverted lists, keyframe pairs and links."""
