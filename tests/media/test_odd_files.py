"""Files with odd colours, tracks, shapes, rates and suffixes link like any other."""

from fractions import Fraction

import av
import pytest

from tests.support.footage import scene, write
from tests.support.settling import settle
from vidmine_db.cli.summary import show_added

CLIP = scene(1, 6)


def links(collection):
    rows = collection.conn.execute(
        "SELECT path_a, path_b, kind, end_a - start_a FROM vidmine.links"
    )
    return {
        tuple(sorted(path.rpartition("/")[2] for path in paths)): (kind, round(seconds))
        for *paths, kind, seconds in rows
    }


def coded(**attributes):
    def prepare(stream):
        for name, value in attributes.items():
            setattr(stream.codec_context, name, value)

    return prepare


def as_tracks(path, *sources):
    """Put the pictures of several files into one, with every track marked as the default."""
    with av.open(str(path), "w") as output:
        inputs = [av.open(str(source)) for source in sources]
        tracks = [output.add_stream_from_template(it.streams.video[0]) for it in inputs]
        for track in tracks:
            track.disposition = av.stream.Disposition.default.value
        for source, track in zip(inputs, tracks, strict=True):
            with source:
                for packet in source.demux():
                    if packet.size:
                        packet.stream = track
                        output.mux(packet)
    return path


def joined(path, *parts):
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


@pytest.mark.parametrize("matrix", [1, *range(4, 15)])
def test_every_colour_matrix_gives_pictures(tmp_path, read, matrix):
    path = write(tmp_path / "a.mp4", CLIP.cut(0, 0.3), prepare=coded(colorspace=matrix))
    assert read(path)[1].pictures


def test_ycgco_and_a_track_beside_larger_stills_link_whole(collection, tmp_path):
    plain = write(tmp_path / "plain.mp4", CLIP)
    stills = write(tmp_path / "stills.mp4", CLIP, size=(512, 288), rate=1, times=[0, 3])
    ycgco = write(tmp_path / "ycgco.mp4", CLIP, prepare=coded(colorspace=8))
    settle(collection, plain, ycgco, as_tracks(tmp_path / "photo.mp4", stills, plain))
    assert list(links(collection).values()) == [("whole", 6)] * 3


def test_one_large_frame_is_not_the_video(tmp_path, read):
    still = write(tmp_path / "still.mp4", CLIP, size=(512, 288), times=[0])
    path = as_tracks(tmp_path / "photo.mp4", write(tmp_path / "a.mp4", CLIP), still)
    assert read(path)[1].width == 256


@pytest.mark.parametrize("step", [1, -1])
def test_each_half_of_a_stream_that_changes_shape_links(collection, tmp_path, step):
    halves = write(tmp_path / "tall.ts", CLIP.turned()), write(tmp_path / "wide.ts", scene(2, 6))
    joined(tmp_path / "live.ts", *halves[::step])
    settle(collection, tmp_path)
    seconds = {pair: seconds for pair, (_, seconds) in links(collection).items()}
    assert seconds == {("live.ts", "tall.ts"): 6, ("live.ts", "wide.ts"): 6}


def test_a_broadcast_that_only_changes_its_pixels_gets_no_bars(tmp_path, read):
    clip, wide_pixels = CLIP.cut(0, 1), coded(sample_aspect_ratio=Fraction(2))
    narrow = write(tmp_path / "b.ts", clip, size=(128, 144), prepare=wide_pixels)
    recorder, _ = read(joined(tmp_path / "live.ts", write(tmp_path / "a.ts", clip), narrow))
    assert recorder.samples[-1][:, :16].mean() == pytest.approx(
        recorder.samples[9][:, :16].mean(), abs=3
    )


@pytest.mark.parametrize(
    ("name", "codec", "size", "rate"),
    [("a.dv", "dvvideo", (720, 576), 25), ("a.m2v", "mpeg2video", None, 30)],
)
def test_a_raw_stream_has_its_true_rate(tmp_path, read, name, codec, size, rate):
    _, facts = read(write(tmp_path / name, CLIP.cut(0, 1), codec=codec, size=size, rate=rate))
    assert (facts.frame_rate, facts.seconds) == (rate, pytest.approx(1, abs=0.1))


def test_a_scan_takes_ogg_video_and_counts_what_it_passes_over(collection, tmp_path, capsys):
    # PyAV cannot encode Theora, and a scan reads no further than these first bytes.
    (tmp_path / "film.ogg").write_bytes(b"OggS" + bytes(24) + b"\x80theora")
    (tmp_path / "song.ogg").write_bytes(b"OggS" + bytes(24) + b"\x01vorbis")
    write(tmp_path / "camcorder.MOD", CLIP.cut(0, 1), codec="mpeg2video", container="vob")
    for name in ("a.jpg", "b.JPG", "go.mod", "README"):
        (tmp_path / name).write_text("text")
    added = collection.add(tmp_path)
    assert (added.new, added.other_files) == (2, {".jpg": 2, "": 1, ".mod": 1, ".ogg": 1})
    show_added(added)
    assert (
        "Passed over 5 other files (name a video to have it read): "
        "2 .jpg, 1 without a suffix, 1 .mod, 1 .ogg\n"
    ) in capsys.readouterr().out
