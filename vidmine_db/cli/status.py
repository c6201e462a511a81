"""`vidmine status` and `vidmine settings`."""

from typing import Annotated, Literal

import typer

from vidmine_db.api.status import (
    Failure,
    SettingValue,
    StageStatus,
    StatusApi,
    Totals,
    WorkerStatus,
)
from vidmine_db.cli import output, summary
from vidmine_db.cli.output import FormatOption, print_records, say
from vidmine_db.cli.program import app, collection
from vidmine_db.errors import UsageError

Section = Literal["totals", "stages", "workers", "failures"]


@app.command()
def status(
    show: Annotated[
        Section | None, typer.Option(help="Print one part in full. CSV and JSON default to stages.")
    ] = None,
    form: FormatOption = "table",
) -> None:
    """Show the collection's size, the backlog of each stage, live workers and failures."""
    opened = collection(StatusApi)
    if show == "totals":
        print_records(Totals, [opened.totals()], form)
    elif show == "workers":
        print_records(WorkerStatus, opened.workers(), form, empty="No worker is running.")
    elif show == "failures":
        print_records(Failure, opened.failures(), form, empty="Nothing has failed.")
    elif show or form != "table":
        print_records(StageStatus, opened.stages(), form)
    else:
        summary.show_totals(opened.totals())
        output.show()
        print_records(StageStatus, opened.stages(), form, empty="Nothing has been added yet.")
        output.show()
        if workers := opened.workers():
            print_records(WorkerStatus, workers, form)
        else:
            output.show("No worker is running.")
        summary.show_failures("{} (see `vidmine retry`):", "failure", opened.failures())


@app.command()
def settings(
    name: Annotated[str | None, typer.Argument(help="Such as copies.method.")] = None,
    value: Annotated[str | None, typer.Argument(help="Its new value.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the default.")] = False,
    form: FormatOption = "table",
) -> None:
    """Show the settings, or change one for all workers."""
    if reset and (name is None or value is not None):
        raise UsageError("--reset takes the name of a setting, and no value.")
    opened = collection(StatusApi)
    if name is None or (value is None and not reset):
        print_records(SettingValue, opened.settings(name), form)
        return
    recomputes = opened.change_setting(name, value)
    say(f"{name} is {'back at its default' if reset else opened.settings(name)[0].value}.")
    if recomputes:
        say(f"{recomputes} Workers, or `vidmine run`, will do that.")
