"""The default scheme: blobs that survive scaling, mirroring and turning, checked over time."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vidmine_db.algorithms.signatures.default.scheme import DefaultScheme

__all__ = ["NAME", "DefaultScheme"]

NAME = "default-1"
"""Changes whenever old and new signatures could not be compared."""


def __getattr__(name: str) -> object:
    # Commands that only need the name should not wait for OpenCV and numba.
    if name == "DefaultScheme":
        from vidmine_db.algorithms.signatures.default.scheme import DefaultScheme

        return DefaultScheme
    raise AttributeError(name)
