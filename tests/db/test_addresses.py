import pytest

from vidmine_db.db.address import Address
from vidmine_db.errors import UsageError


def test_an_argument_beats_either_variable(monkeypatch, tmp_path):
    monkeypatch.setenv("VIDMINE_DATABASE_URL", "postgresql:///from_variable")
    monkeypatch.setenv("VIDMINE_HOME", str(tmp_path / "variable"))
    assert Address.choose().url == "postgresql:///from_variable"
    assert Address.choose("postgresql:///given").url == "postgresql:///given"
    assert Address.choose(home=tmp_path).server.home == tmp_path.resolve()


def test_two_databases_or_an_empty_one_are_wrong_usage(tmp_path):
    with pytest.raises(UsageError, match="not both"):
        Address.choose("postgresql:///given", tmp_path)
    with pytest.raises(UsageError, match="empty"):
        Address.choose("")


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hunter2@/videos?host=/nowhere",
        "postgresql://me:hunter2%zz@/videos",
        "postgresql://me:a@hunter2@localhost/videos",
        "postgresql://me:hunter2/a@localhost/videos",
        "me:hunter2@localhost/videos",
    ],
)
def test_no_message_holds_the_password(vidmine, url):
    done = vidmine("--database", url, "status", status=1 if "nowhere" in url else 2)
    assert done.stderr.startswith("Error:")
    assert "hunter2" not in done.stderr
