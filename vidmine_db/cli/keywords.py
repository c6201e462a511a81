"""`vidmine keywords` and `dictionary`."""

from typing import Annotated, Any

import typer

from vidmine_db.api.keywords import DictionaryEntry, Judgement, Keyword, KeywordsApi, LearntWord
from vidmine_db.cli.options import VideoArgument, read_text
from vidmine_db.cli.output import FormatOption, print_records, say
from vidmine_db.cli.program import app, collection
from vidmine_db.cli.search import synonyms
from vidmine_db.errors import UsageError
from vidmine_db.phrases import counted


def _words(meaning: str) -> Any:
    return typer.Option(metavar="WORD", help=meaning)


@app.command()
def keywords(
    video: VideoArgument,
    accept: Annotated[list[str] | None, _words("This belongs; if a tag, it is no noise.")] = None,
    reject: Annotated[list[str] | None, _words("This does not; if a tag, it is noise.")] = None,
    undo: Annotated[list[str] | None, _words("Leave this to the miner again.")] = None,
    form: FormatOption = "table",
) -> None:
    """Show a video's keywords, their sources and its noisy tags; or overrule them for good."""
    opened = collection(KeywordsApi)
    verdicts: dict[Judgement, list[str] | None] = {"accept": accept, "reject": reject, "undo": undo}
    given = [(word, verdict) for verdict, words in verdicts.items() for word in words or ()]
    for number, (word, verdict) in enumerate(given, 1):
        opened.judge_keyword(video, word, verdict, wait=number == len(given))
    found, noise = opened.keywords(video), opened.noisy_tags(video)
    found += [Keyword(it.tag, 0.0, "noise", None, [], [], it.confidence) for it in noise]
    print_records(Keyword, found, form, table=_keyword_cells, empty="It has no keywords.")
    if rejected := [it.keyword for it in opened.keyword_verdicts(video) if not it.accepted]:
        say(f"Rejected: {', '.join(rejected)}.")


def _keyword_cells(word: Keyword) -> dict[str, object]:
    note, weight = word.entity, round(word.weight, 2)
    if word.source_ids:
        nearest, *others = word.source_ids
        note = f"from {nearest} ({word.source_titles[0][:60]})"
        note += f" and {len(others)} more" if others else ""
    cells = {"keyword": word.keyword, "weight": weight, "origin": word.origin}
    return {**cells, "confidence": word.confidence and round(word.confidence, 2), "note": note}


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
    learnt: Annotated[
        bool, typer.Option("--learnt", help="List the words that were learnt.")
    ] = False,
    form: FormatOption = "table",
) -> None:
    """Show or change your own dictionary, stop list and synonyms."""
    given = [*(entries or []), *(read_text(file).splitlines() if file else [])]
    if learnt:
        if given or file or stop or same or remove:
            raise UsageError("--learnt only lists. To overrule a learnt word, add a part of it.")
        print_records(
            LearntWord, collection(KeywordsApi).learnt_words(), form, empty="None has been learnt."
        )
        return
    if same and stop:
        raise UsageError("Give --same or --stop, not both.")
    if same:
        synonyms(given, remove, form)
        return
    if not (given or file):
        if stop or remove:
            raise UsageError("Name some words, or a --file of them.")
        listed = collection(KeywordsApi).dictionary()
        print_records(DictionaryEntry, listed, form, empty="The dictionary is empty.")
        return
    opened = collection(KeywordsApi, create=True)
    if remove:
        changed = opened.remove_from_dictionary(given)
    else:
        changed = opened.add_to_dictionary(given, stop=stop)
    done = f"{'Removed' if remove else 'Added'} {counted(changed, 'entry', 'entries')}."
    say(f"{done} `vidmine run` reads all titles and tags again." if changed else done)
