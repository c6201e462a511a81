"""The known schemes, by the names of their stored formats. Importing this loads none of them."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from vidmine_db.errors import VidmineError

if TYPE_CHECKING:
    from vidmine_db.algorithms.signatures.scheme import Scheme

PICTURE, SOUND = "picture", "sound"


class Registration(NamedTuple):
    """Where a scheme is, and when it is used. One scheme of each medium is mined at a time."""

    source: str
    """Its class, as `module:Class`. A leading dot stands for this package."""
    medium: str
    method: str | None = None
    """The value of `copies.method` that chooses it, or None for any."""
    depth: int | None = None
    """The value of `copies.depth` that does. Such a class takes it, and a sentence length."""


# A name changes whenever old and new signatures could not be compared.
SCHEMES = {
    "default-2": Registration(".default.scheme:DefaultScheme", PICTURE, "default"),
    "paper-1-h8": Registration(".paper.scheme:PaperScheme", PICTURE, "paper", 8),
    "paper-1-h9": Registration(".paper.scheme:PaperScheme", PICTURE, "paper", 9),
    "sound-1": Registration(".sound.scheme:SoundScheme", SOUND),
}


def load_scheme(name: str, sentence_length: int | None = None) -> "Scheme":
    """Import the scheme that reads and writes this format, which is slow the first time."""
    if name not in SCHEMES:
        raise VidmineError(
            f"Signatures {name} are of another release. `vidmine run` makes new ones."
        )
    source, _, _, depth = SCHEMES[name]
    make = resolve_name(f"{__package__}{source}" if source[0] == "." else source)
    scheme: Scheme = make(*filter(None, [depth, sentence_length]))
    return scheme
