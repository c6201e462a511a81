"""The default scheme: Glocal signatures of points that survive scaling, mirroring and turns."""

NAME = "default-1"
