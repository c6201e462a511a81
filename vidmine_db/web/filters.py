"""The parameters that several pages take."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from fastapi import Depends, Query
from pydantic import BeforeValidator

LONGEST_QUERY = 500
MOST_RESULTS = 1000
"""Of a search: as many as can be drawn as a graph."""

TimeCode = Annotated[float | None, Query(ge=0, le=1e9)]
AnyId = Annotated[int | None, Query(ge=0, lt=2**63)]
# A form sends its empty fields too.
Day = Annotated[date | None, BeforeValidator(lambda text: text or None)]


@dataclass(frozen=True)
class Filters:
    """What a person typed, and a range of days with both ends included."""

    query: str
    since: date | None
    until: date | None


async def _filters(
    q: Annotated[str, Query(max_length=LONGEST_QUERY)] = "", since: Day = None, until: Day = None
) -> Filters:
    return Filters(q.replace("\0", " ").strip(), since, until)  # PostgreSQL's text has no NUL.


Filtered = Annotated[Filters, Depends(_filters)]
