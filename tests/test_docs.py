"""The docs' commands exist, their examples run, and nothing public is left out of them."""

import inspect
import re
import shlex
from pathlib import Path

import pytest
import typer.main

import vidmine_db
from tests.support.sample import relations
from vidmine_db.cli.commands import COMMANDS, load_commands

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
REFERENCE = (PROJECT / "docs" / "reference.md").read_text(encoding="utf-8")
ROOT = typer.main.get_command(load_commands())

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    return [text for language, text in found if language in languages]


def commands(group=ROOT, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name


def test_the_reference_names_every_command_call_view_and_function(conn):
    calls = [name for name, _ in inspect.getmembers(vidmine_db.Collection, inspect.isfunction)]
    functions = conn.execute(
        "SELECT proname FROM pg_proc WHERE pronamespace = 'vidmine'::regnamespace"
    )
    names = [
        *commands(),
        *calls,
        *relations(conn, "vidmine", "v"),
        *(name for (name,) in functions),
    ]
    assert [
        name for name in names if name[0] != "_" and not re.search(f"`{name}[` ]", REFERENCE)
    ] == []


@each_page
def test_commands_and_options_are_real(page):
    script = "".join(blocks(page, "sh", "console")).replace("\\\n", " ")
    for line in re.findall(r"(?:^|\$ |&& )vidmine (.*)", script, re.M):
        command, words = ROOT, iter(shlex.split(line, comments=True))
        for word in words:
            if word in ("&&", "|", ">", "--"):
                break
            options = {name for it in command.params for name in (*it.opts, *it.secondary_opts)}
            if word.startswith("--"):
                assert word.partition("=")[0] in options | {"--help"}, line
                if command is ROOT and "=" not in word:
                    next(words)
            elif hasattr(command, "commands"):
                assert word in command.commands, line
                command = command.commands[word]


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings
            ]


@pytest.fixture(scope="module")
def demo(new_collection, tmp_path_factory):
    with new_collection() as collection:
        collection.demo(tmp_path_factory.mktemp("demo"), workers=1)
        yield collection


def test_examples_run(demo, monkeypatch):
    monkeypatch.setenv("VIDMINE_DATABASE_URL", demo.url)
    queries = [query for page in PAGES for query in blocks(page, "sql")]
    programs = [program for page in PAGES for program in blocks(page, "python")]
    assert queries
    assert programs
    for query in queries:
        with demo.conn.transaction(force_rollback=True):
            demo.sql(query)
    for program in programs:
        exec(program, {"collection": demo})


def test_each_command_is_listed_under_the_module_that_adds_it():
    added = load_commands().registered_commands
    modules = {it.callback.__name__: it.callback.__module__.split(".")[-1] for it in added}
    listed = {name: module for module, names in COMMANDS.items() for name in names}
    assert listed == modules | {"db": "database"}
    assert set(listed) == set(ROOT.commands)


def test_a_query_command_imports_nothing_heavy(demo, vidmine, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = vidmine("--database", demo.url, "search", "volcano")
    imported = set(re.findall(r"\| +(\w+)$", done.stderr, re.M))
    assert "volcano" in done.stdout.lower()
    assert "psycopg" in imported
    assert not imported & {"numpy", "numba", "av", "cv2", "jieba", "sqlalchemy", "fastapi"}
