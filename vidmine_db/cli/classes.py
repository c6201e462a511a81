"""`vidmine classify`."""

from typing import Annotated

import typer

from vidmine_db.api.classes import Category, ClassesApi, Method
from vidmine_db.cli.output import FormatOption, print_records, say
from vidmine_db.cli.program import app, collection
from vidmine_db.phrases import counted


@app.command()
def classify(
    method: Annotated[
        Method, typer.Option(help="A linear SVM, the paper's RBF SVM, or k nearest neighbours.")
    ] = "linear",
    neighbours: Annotated[
        int | None, typer.Option("--neighbours", "-k", help="The k of knn: 15; paper: 1.")
    ] = None,
    form: FormatOption = "table",
) -> None:
    """Learn from the videos that have a category, and predict one for the rest."""
    trained = collection(ClassesApi).classify(method, neighbours=neighbours)
    print_records(Category, trained.categories, form)
    labelled = sum(category.labelled for category in trained.categories)
    predicted = sum(category.predicted for category in trained.categories)
    say(
        f"Cross-validated accuracy on {counted(labelled, 'labelled video')}: "
        f"{trained.accuracy:.1%} (balanced {trained.balanced_accuracy:.1%}), "
        "in folds split by channel."
    )
    if lone := [it.category for it in trained.categories if it.one_channel]:
        say(f"Labelled from one channel only, so expect less on others: {', '.join(lone)}.")
    say(f"vidmine.predictions has {counted(predicted, 'video')}. Later runs will label new ones.")
    for reason, videos in trained.unclassified.items():
        say(
            f"Left without a class, in vidmine.unclassified: {counted(videos, 'video')} ({reason})."
        )
