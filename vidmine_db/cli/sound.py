"""The tables of shared sound that `vidmine copies` and `match` print."""

from collections.abc import Sequence

from vidmine_db.api.sound import SharedSound, SoundLink, SoundMatch
from vidmine_db.cli.output import Format, print_records, say, short_names, show
from vidmine_db.phrases import counted, time_span

ALONE = "Same sound, without the same pictures:"


def sound_column(sounds: Sequence[str | None]) -> dict[str, Sequence[object]]:
    """What a table of shared pictures says of their sound: nothing, if there is none."""
    return {"sound": sounds} if set(sounds) - {None, "silent"} else {}


def print_sound_links(links: Sequence[SoundLink], form: Format) -> None:
    names = short_names([path for link in links for path in (link.path_a, link.path_b)], form)

    def cells(link: SoundLink) -> dict[str, object]:
        a = {"a": names[link.path_a], "in a": time_span(link.start_a, link.end_a)}
        b = {"b": names[link.path_b], "in b": time_span(link.start_b, link.end_b)}
        return {**a, **b, "kind": link.kind, **_likeness(link, "b is")}

    print_records(SoundLink, links, form, table=cells, empty="No videos share sound.")


def print_shared_sound(shared: Sequence[SharedSound], form: Format) -> None:
    names = short_names([row.other_path for row in shared], form)

    def cells(row: SharedSound) -> dict[str, object]:
        here = {"here": time_span(row.start_seconds, row.end_seconds), "kind": row.kind}
        other = {"id": row.other_id, "other": names[row.other_path]}
        there = {"there": time_span(row.other_start, row.other_end)}
        return {**here, **other, **there, **_likeness(row, "it is")}

    print_records(SharedSound, shared, form, table=cells, empty="No video shares that sound.")


def print_sound_alone(
    shared: Sequence[SharedSound], form: Format, limit: int | None = None
) -> None:
    """Under a table of shared pictures, add the shared sound that it does not account for."""
    if form == "table" and (alone := [row for row in shared if row.pictures != "same"]):
        show()
        show(ALONE)
        print_shared_sound(alone[:limit], form)


def print_sound_match(match: SoundMatch, form: Format, *, alone: bool = False) -> None:
    (print_sound_alone if alone else print_shared_sound)(match.shared, form)
    if match.unheard:
        say(
            f"The sound of {counted(match.unheard, 'video')} is not mined yet, and may have been "
            "missed. `vidmine run` mines it once the files can be read."
        )


def _likeness(link: SoundLink | SharedSound, heading: str) -> dict[str, object]:
    changes = [f"at {link.speed:.2f}× speed"] * (abs(link.speed - 1) >= 0.015)
    way = "higher" if link.pitch > 0 else "lower"
    changes += [f"{abs(link.pitch):.1f} semitones {way}"] * (abs(link.pitch) >= 0.2)
    similarity = f"{link.mean_similarity:.2f}"
    return {"similarity": similarity, "pictures": link.pictures, heading: ", ".join(changes)}
