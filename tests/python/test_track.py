import csv
import itertools
import math
import os
import signal
import threading
from contextlib import suppress

import pytest
from scenes import HEIGHT, WIDTH, crossing, crossing_boxes, picture, true_box

import saccade

COLUMNS = dict(
    frame=int, time_s=float, id=int, x=float, y=float, w=float, h=float, confidence=float, state=str, name=str
)


def table_of(run):
    assert run.returncode == 0, run.stderr
    rows = list(csv.DictReader(run.stdout.splitlines()))
    return [(column, [COLUMNS.get(column, float)(row[column]) for row in rows]) for column in rows[0]]


def as_lists(rows):
    return [(column, values.tolist()) for column, values in rows.items()]


def test_gives_the_command_lines_rows(clip, program):
    rows = saccade.track(clip, [true_box(0), "café=150.25,90,30,30@0.2s"], fovea=False)
    boxes = ["--box", "20,30,40,40", "--box", "café=150.25,90,30,30@0.2s"]
    assert as_lists(rows) == table_of(program("track", clip, *boxes, "--fovea", "off"))
    assert {"tracking", "lost"} <= set(rows["state"])
    assert rows["x"][rows["id"] == 0][15] == pytest.approx(true_box(15)[0], abs=2)


def test_options_mean_what_the_flags_do(clip, program):
    rows = saccade.track(str(clip), [true_box(4)], start=4, end="0.5s", seed=3, backend="cpu", threads=1)
    flags = ["--start", "4", "--end", "0.5s", "--seed", "3", "--backend", "cpu"]
    assert as_lists(rows) == table_of(program("track", clip, "--box", "32,34,40,40", *flags))
    assert rows["frame"].tolist() == list(range(4, 15))


def test_tracks_both_ways_records_and_measures(clip, program, tmp_path):
    options = {"ruler": "0,0,100,0=2m", "record": tmp_path / "a.mp4", "measures": tmp_path / "m.csv"}
    rows = saccade.track(clip, ["50,40,40,40@10"], both_ways=True, columns=["angle"], fovea=False, **options)
    plain = table_of(program("track", clip, "--box=50,40,40,40@10", "--both-ways", "--columns=angle", "--fovea=off"))
    assert [column for column in as_lists(rows) if column[0] in dict(plain)] == plain
    assert rows["frame"][0] == 0
    assert rows["w_m"][10] == pytest.approx(0.8)
    assert math.isnan(rows["speed_m_per_s"][0])
    assert (tmp_path / "m.csv").read_text().count("\n") > 20
    assert len(saccade.track(tmp_path / "a.mp4", [true_box(0)], fovea=False)["frame"]) == 40


def test_crossing_look_alikes_get_the_programs_rows_from_both_trackers(program, tmp_path):
    frames = [crossing(number) for number in range(40)]
    for number, frame in enumerate(frames):
        (tmp_path / f"{number:02}.ppm").write_bytes(b"P6 %d %d 255\n" % (WIDTH, HEIGHT) + frame[..., ::-1].tobytes())
    flags = ["--box={},{},{},{}".format(*box) for box in crossing_boxes(0)]
    rows = saccade.track(tmp_path, crossing_boxes(0), fovea=False, columns="angle")
    assert as_lists(rows) == table_of(program("track", tmp_path, *flags, "--fovea=off", "--columns=angle"))
    tracker = saccade.Tracker(fovea=False)
    for box in crossing_boxes(0):
        tracker.add(frames[0], box)
    tracks = tracker.tracks + [track for frame in frames[1:] for track in tracker.update(frame)]
    for place, column in enumerate("xywh"):
        assert [round(track.box[place], 2) for track in tracks] == rows[column].tolist()
    assert [round(track.angle, 2) for track in tracks] == rows["angle"].tolist()
    assert [track.state for track in tracks] == rows["state"].tolist()


@pytest.mark.parametrize(
    ("targets", "options", "error", "cause"),
    [
        ([], {}, ValueError, "nothing to track"),
        ((20, 30, 40, 40), {}, TypeError, "each target in the list must be a box"),
        ("20,30,40,40", {}, TypeError, "must be a list"),
        (["20,30"], {}, ValueError, "not four numbers"),
        ([(900, 30, 40, 40)], {}, ValueError, "outside the picture"),
        ([(20, 30, 40, 40)] * 257, {}, ValueError, "the limit is 256"),
        ([(20, 30, 40, 40)], {"start": 99}, ValueError, "^start is at frame 99"),
        ([(20, 30, 40, 40)], {"masks": True, "every": 1}, ValueError, "^masks takes a value"),
        ([(20, 30, 40, 40)], {"style": "blur"}, ValueError, "^style and its options need record"),
        ([(20, 30, 40, 40)], {"end": 1.5}, TypeError, "end must be a frame .* or a time"),
    ],
)
def test_bad_input_is_named(clip, targets, options, error, cause):
    with pytest.raises(error, match=cause):
        saccade.track(clip, targets, fovea=False, **options)


def test_a_missing_file_is_named_whatever_its_encoding(tmp_path):
    name = os.fsdecode(b"caf\xe9.mp4")
    with pytest.raises(ValueError, match=f"cannot open '.*{name}'"):
        saccade.track(tmp_path / name, [true_box(0)], fovea=False)


def test_the_engines_warnings_become_pythons(tmp_path):
    (tmp_path / "0.pgm").write_bytes(b"P5 64 64 255\n" + bytes([128]) * 64 * 64)
    with pytest.warns(RuntimeWarning, match="has no texture") as caught:
        saccade.track(tmp_path, [(8, 8, 20, 20)], fovea=False)
    assert caught[0].filename == __file__


def test_ctrl_c_stops_it_and_other_threads_run_meanwhile(tmp_path):
    pipe = tmp_path / "endless.y4m"
    os.mkfifo(pipe)

    def feed():
        frame = b"FRAME\n" + picture(0)[..., 1].tobytes()
        with suppress(BrokenPipeError), pipe.open("wb", buffering=0) as stream:
            stream.write(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F30:1 Cmono\n".encode())
            for number in itertools.count():
                stream.write(frame)
                if number == 200:
                    os.kill(os.getpid(), signal.SIGINT)

    # A shell starts background jobs with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=feed, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        saccade.track(pipe, [true_box(0)], fovea=False, end=10**9)
    signal.signal(signal.SIGINT, before)
