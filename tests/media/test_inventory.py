"""Tracks, chapters and tags are read from a file's headers, and shown in `vidmine.files`."""

from tests.support.ffmpeg import ffmpeg
from tests.support.settling import settle
from vidmine_db.db import due

FACTS = "SELECT audio_codec, bit_depth, hdr, tracks, chapters, tags FROM vidmine.files"
CHAPTERS = ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/10\nSTART=5\nEND=10\ntitle=The lake\n"


def test_files_shows_what_is_inside_and_a_run_takes_a_missing_inventory(collection, tmp_path):
    (tmp_path / "chapters.txt").write_text(CHAPTERS)
    ffmpeg(
        tmp_path,
        "-f lavfi -i testsrc2=s=160x90:d=1 -f lavfi -i sine=d=1 -i chapters.txt -map_chapters 2"
        " -attach chapters.txt -metadata:s:t mimetype=text/plain -metadata:s:a language=deu"
        " -metadata LOCATION=+48+002/ -pix_fmt yuv420p10le -color_trc arib-std-b67 -c:a flac a.mkv",
    )
    settle(collection, tmp_path / "a.mkv")
    ((codec, depth, hdr, tracks, chapters, tags),) = read = collection.sql(FACTS).rows
    assert (codec, depth, hdr, tags["location"]) == ("flac", 10, "HLG", "+48+002/")
    assert [(it["kind"], it.get("language"), it.get("title")) for it in tracks] == [
        ("video", None, None),
        ("audio", "deu", None),
        ("attachment", None, "chapters.txt"),
    ]
    assert chapters == [{"seconds": 0.5, "title": "The lake"}]

    taken = collection.conn.execute("DELETE FROM vidmine_data.inventories RETURNING content_id")
    due.mark(collection.conn, "inventory", list(taken.fetchone()))
    settle(collection)
    assert collection.sql(FACTS).rows == read
