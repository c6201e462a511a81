"""The first stage: hash each file, and decode the bytes that are new."""
