"""`vidmine match`."""

from dataclasses import astuple, fields, replace
from pathlib import Path
from typing import Annotated

import typer

from vidmine_db.api.collection import Collection
from vidmine_db.api.copies import SharedSequence
from vidmine_db.api.matching import Matched
from vidmine_db.api.sound import SoundMatch
from vidmine_db.cli.copies import SoundOnly, likeness_of, print_shared
from vidmine_db.cli.output import Format, FormatOption, print_records, print_rows, say, short_names
from vidmine_db.cli.program import app, collection
from vidmine_db.cli.sound import print_sound_match
from vidmine_db.errors import UnreadableError, UsageError
from vidmine_db.formats import names
from vidmine_db.formats.results.export import one_line
from vidmine_db.phrases import time_code
from vidmine_db.waiting import writing


@app.command()
def match(
    paths: Annotated[list[Path], typer.Argument(help="Videos, images, or folders of them.")],
    against: Annotated[
        str | None, typer.Option(help="Look only in this folder's or this channel's videos.")
    ] = None,
    sound: SoundOnly = False,
    form: FormatOption = "table",
) -> None:
    """Show what videos or screenshots share with the collection, without adding them."""
    opened, alone = collection(Collection), len(paths) == 1 and not paths[0].is_dir()
    if sound or (alone and names.suffix(str(paths[0])) in names.RECORDINGS):
        if not alone:
            raise UsageError("--sound takes one file. Without it, a table shows shared sound too.")
        print_sound_match(_heard(opened, Matched(paths[0], []), against), form)
        return
    results = []
    for matched in opened.match_each(paths, against=against):
        results.append(matched)
        if matched.problem and alone:
            raise UnreadableError(f"{matched.path}: {matched.problem}")
        if matched.problem:
            say(f"{matched.path}: {matched.problem}")
        elif form == "table":
            if not alone:
                with writing():
                    print("\n" * (len(results) > 1) + one_line(f"{matched.path}:"), flush=True)
            _print_table(opened, matched, against)
    if form != "table":
        columns = [*(field.name for field in fields(SharedSequence)), "file"]
        rows = [(*astuple(row), str(it.path)) for it in results for row in it.shared]
        print_rows(columns, rows, form)
    explained = opened.unmatchable() or opened.skimmed_videos()
    if not (explained or opened.sql("SELECT vidmine.is_mined(NULL)").rows[0][0]):
        say("Some videos are not mined yet, and may have been missed. `vidmine run` mines them.")
    if any(matched.problem for matched in results):
        raise typer.Exit(1)


def _print_table(opened: Collection, matched: Matched, against: str | None) -> None:
    form: Format = "table"
    if not matched.is_image:
        heard, nothing = (
            _heard(opened, matched, against),
            "It shares no footage with the collection.",
        )
        print_shared(matched.shared, form, nothing, heard.link_sounds)
        print_sound_match(heard, form, alone=True)
        return
    short = short_names([row.other_path for row in matched.shared], form)

    def cells(row: SharedSequence) -> dict[str, object]:
        video = {"id": row.other_id, "video": short[row.other_path]}
        return {**video, "at": time_code(row.other_start), **likeness_of(row, 0, "it is")}

    print_records(SharedSequence, matched.shared, form, table=cells, empty="No video shows it.")


def _heard(opened: Collection, matched: Matched, against: str | None) -> SoundMatch:
    heard = opened.match_sound(matched.path, matched.shared)
    if against is None:
        return heard
    wanted = set(opened.videos_against(against))
    return replace(heard, shared=[row for row in heard.shared if row.other_id in wanted])
