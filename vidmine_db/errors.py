"""Errors that are the user's to fix. Each message names the cause and, if it can, the remedy."""


class VidmineError(Exception):
    """Base of every expected failure. The command line prints these without a traceback."""


class UsageError(VidmineError):
    """An argument is wrong: an unknown video, setting or value."""


class UnreadableError(VidmineError):
    """A file cannot be used. The message is the reason alone; the caller knows the path."""
