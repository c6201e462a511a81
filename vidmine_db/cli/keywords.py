"""`vidmine keywords` and `dictionary`."""

from pathlib import Path
from typing import Annotated

import typer

from vidmine_db.api.keywords import DictionaryEntry, Keyword
from vidmine_db.cli.program import collection
from vidmine_db.cli.options import VideoArgument
from vidmine_db.cli.output import Format, FormatOption, counted, print_records, print_rows, say
from vidmine_db.errors import UsageError

commands = typer.Typer()


@commands.command()
def keywords(ctx: typer.Context, video: VideoArgument, form: FormatOption = Format.TABLE) -> None:
    """Show a video's keywords, where the added ones came from, and its noisy tags."""
    opened = collection(ctx)
    found = opened.keywords(video)
    found += [Keyword(noise.tag, 0.0, "noise", None, [], []) for noise in opened.noisy_tags(video)]
    if form is not Format.TABLE or not found:
        print_records(Keyword, found, form, empty="It has no keywords.")
        return
    rows = [
        [word.keyword, round(word.weight, 2), word.origin, _sources(word) or word.entity]
        for word in found
    ]
    print_rows(["keyword", "weight", "origin", "note"], rows, form)


def _sources(word: Keyword) -> str:
    if not word.source_ids:
        return ""
    others = len(word.source_ids) - 1
    nearest = f"from {word.source_ids[0]} ({word.source_titles[0][:60]})"
    return f"{nearest} and {others} more" if others else nearest


@commands.command()
def dictionary(
    ctx: typer.Context,
    entries: Annotated[
        list[str] | None, typer.Argument(help="Names or phrases to keep whole.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(exists=True, help="Read entries from a UTF-8 file, one on each line."),
    ] = None,
    stop: Annotated[bool, typer.Option("--stop", help="Drop these words instead.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take these entries out.")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show or change your own dictionary and stop list."""
    given = list(entries or [])
    if file:
        try:
            given += file.read_text(encoding="utf-8-sig").splitlines()
        except UnicodeDecodeError:
            raise UsageError(f"{file} is not UTF-8. Save it as UTF-8 and try again.") from None
    if not (given or file):
        if stop or remove:
            raise UsageError("Name some words, or a --file of them.")
        listed = collection(ctx).dictionary()
        print_records(DictionaryEntry, listed, form, empty="The dictionary is empty.")
        return
    opened = collection(ctx, create=True)
    if remove:
        changed = opened.remove_from_dictionary(given)
    else:
        changed = opened.add_to_dictionary(given, stop=stop)
    done = f"{'Removed' if remove else 'Added'} {counted(changed, 'entry', 'entries')}."
    say(f"{done} `vidmine run` reads all titles and tags again." if changed else done)
