"""The default scheme: blobs that survive scaling, mirroring and turning, checked over time."""
