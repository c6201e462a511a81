"""Put what was added, and what a run came to, into a few lines."""

import shlex
from collections.abc import Mapping, Sequence

import typer

from vidmine_db.api.running import Summary
from vidmine_db.api.status import Failure, Totals
from vidmine_db.cli.output import show
from vidmine_db.cli.program import invocation
from vidmine_db.formats.report import Added, MetadataFile, Problem
from vidmine_db.phrases import counted

REFUSED_SOME = 3  # The exit status of a command that finished but refused some inputs.
LISTED = 10  # Of any one kind. `vidmine status --show failures` has the rest.


def show_list(heading: str, items: Sequence[object], rest: str = "") -> None:
    """Print a heading and the first few items, or nothing if there are none."""
    if items:
        show(heading)
        for item in items[:LISTED]:
            show(f"  {item}")
        if len(items) > LISTED:
            show(f"  and {len(items) - LISTED:,} more{rest}")


def show_failures(heading: str, noun: str, items: Sequence[Failure | Problem]) -> None:
    """Print the first few failures, under a heading with `{}` for how many there are in all."""
    total = counted(sum(item.count for item in items), noun)
    show_list(heading.format(total), items, ": vidmine status --show failures")


def show_added(added: Added) -> None:
    """Say what changed in the catalogue, and how the metadata was understood."""
    changes = {"updated": added.updated, "moved": added.moved, "missing": added.missing}
    others = "".join(f", {count:,} {change}" for change, count in changes.items() if count)
    show(f"Added {counted(added.new, 'video')}{others}.")
    tables = [_how_read(it) for it in added.metadata if not it.sidecar]
    if sidecars := len(added.metadata) - len(tables):
        tables.append(counted(sidecars, "sidecar file"))
    show_list("Read metadata, with these columns:", tables)
    if added.subtitles:
        show(f"Read {counted(added.subtitles, 'file')} of subtitles.")
    show_list(
        "Passed over, as not being lists of videos (name one to have it read):", added.passed_over
    )
    _show_other_files(added.other_files)
    emptied = [problem for problem in added.problems if not problem.refused]
    show_failures("Kept the rows, but not {} in them:", "value", emptied)


def _how_read(file: MetadataFile) -> str:
    columns = (name if name == used else f"{name}={used}" for name, used in file.columns.items())
    encoding = "" if (file.encoding or "utf").startswith("utf") else f" in {file.encoding}"
    return f"{file.file}: {counted(file.rows, 'row')}{encoding}; {', '.join(columns)}"


def _show_other_files(counts: Mapping[str, int]) -> None:
    kinds = [f"{count:,} {suffix or 'without a suffix'}" for suffix, count in counts.items()]
    if kinds:
        rest = f" and {counted(len(kinds) - LISTED, 'more kind')}" if len(kinds) > LISTED else ""
        files = counted(sum(counts.values()), "other file")
        show(
            f"Passed over {files} (name a video to have it read): {', '.join(kinds[:LISTED])}{rest}"
        )


def show_totals(totals: Totals) -> None:
    """Say what the collection holds."""
    length = f"{totals.hours:,.1f} hours" if totals.hours >= 1 else f"{totals.hours:.2f} hours"
    states = {"pending": totals.pending, "failed": totals.failed, "missing": totals.missing}
    states["only skimmed"] = totals.skimmed
    unready = "".join(f", {count:,} {state}" for state, count in states.items() if count)
    show(f"Videos:          {totals.videos:,} ({counted(totals.files, 'file')}, {length}{unready})")
    show(f"Links found:     {totals.links:,}")
    if totals.sound_links:
        show(f"Sound links:     {totals.sound_links:,}")
    show(f"Keywords added:  {totals.keywords_added:,}")


def finish_run(summary: Summary, words: str = "WORDS", *, has_demo: bool = False) -> None:
    """Print a run's summary and what to type next, and exit with the status that it earned."""
    show_added(summary.added)
    show()
    show_totals(summary.totals)
    if summary.refused or summary.given_up:
        show()
    show_failures("Refused {}:", "input", summary.refused)
    show_failures("Gave up {}:", "job", summary.given_up)
    show()
    show("Next:")
    shared = summary.totals.links or summary.totals.sound_links
    hints = {
        "copies": "videos that share footage, and where" if shared else "",
        "duplicates": "which copies to keep" if summary.totals.links else "",
        f"search {words}": "videos by what they are about",
        "serve": "all of it in a browser",
        "run": "read the skimmed files in full" if summary.totals.skimmed else "",
        "demo --remove": "forget the demo's synthetic videos" if has_demo else "",
    }
    for command, purpose in hints.items():
        if purpose:
            show(f"  {_program()} {command:<24} # {purpose}")
    raise typer.Exit(1 if summary.given_up else REFUSED_SOME if summary.refused else 0)


def _program() -> str:
    """The command as the user must type it to reach the same collection."""
    root = invocation.get()
    given = root.params
    if given.get("database"):
        return f"{root.info_name} --database URL"  # It may hold a password.
    home = f" --home {shlex.quote(str(given['home']))}" if given.get("home") else ""
    return f"{root.info_name}{home}"
