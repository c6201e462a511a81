"""`vidmine keywords` and `dictionary`."""

from typing import Annotated

import typer

from vidmine_db.api.keywords import DictionaryEntry, Keyword
from vidmine_db.cli.options import VideoArgument, read_text
from vidmine_db.cli.output import FormatOption, counted, print_records, say
from vidmine_db.cli.program import app, collection
from vidmine_db.cli.search import synonyms
from vidmine_db.errors import UsageError


@app.command()
def keywords(video: VideoArgument, form: FormatOption = "table") -> None:
    """Show a video's keywords, where the added ones came from, and its noisy tags."""
    opened = collection()
    found = opened.keywords(video)
    found += [Keyword(noise.tag, 0.0, "noise", None, [], []) for noise in opened.noisy_tags(video)]
    print_records(Keyword, found, form, table=_keyword_cells, empty="It has no keywords.")


def _keyword_cells(word: Keyword) -> dict[str, object]:
    note, weight = word.entity, round(word.weight, 2)
    if word.source_ids:
        nearest, *others = word.source_ids
        note = f"from {nearest} ({word.source_titles[0][:60]})"
        note += f" and {len(others)} more" if others else ""
    return {"keyword": word.keyword, "weight": weight, "origin": word.origin, "note": note}


@app.command()
def dictionary(
    entries: Annotated[
        list[str] | None, typer.Argument(help="Names or phrases to keep whole.")
    ] = None,
    file: Annotated[
        typer.FileText | None,
        typer.Option(encoding="utf-8-sig", help="Read entries from a UTF-8 file, one a line."),
    ] = None,
    stop: Annotated[bool, typer.Option("--stop", help="Drop these words instead.")] = False,
    same: Annotated[bool, typer.Option("--same", help="Make these synonyms for search.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take these entries out.")] = False,
    form: FormatOption = "table",
) -> None:
    """Show or change your own dictionary, stop list and synonyms."""
    given = [*(entries or []), *(read_text(file).splitlines() if file else [])]
    if same and stop:
        raise UsageError("Give --same or --stop, not both.")
    if same:
        synonyms(given, remove, form)
        return
    if not (given or file):
        if stop or remove:
            raise UsageError("Name some words, or a --file of them.")
        listed = collection().dictionary()
        print_records(DictionaryEntry, listed, form, empty="The dictionary is empty.")
        return
    opened = collection(create=True)
    if remove:
        changed = opened.remove_from_dictionary(given)
    else:
        changed = opened.add_to_dictionary(given, stop=stop)
    done = f"{'Removed' if remove else 'Added'} {counted(changed, 'entry', 'entries')}."
    say(f"{done} `vidmine run` reads all titles and tags again." if changed else done)
