import pickle
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from scenes import HEIGHT, SIDE, WIDTH, picture, true_box

import saccade


def test_a_model_in_the_cache_turns_the_fovea_on_and_masks_follow(model, tmp_path, monkeypatch):
    (tmp_path / "saccade").mkdir()
    (tmp_path / "saccade/sam2.1-hiera-tiny").symlink_to(model)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    tracker = saccade.Tracker(backend="cpu")
    x, y, _, _ = true_box(0)
    assert tracker.add(picture(0), point=(x + SIDE / 2, y + SIDE / 2)) == 0
    for number, track in enumerate(tracker.tracks + tracker.update(picture(1))):
        truth = (picture(number) != picture(number, visible=False)).any(axis=2)
        assert (track.mask.shape, track.mask.dtype) == ((HEIGHT, WIDTH), bool)
        assert (track.mask & truth).sum() / (track.mask | truth).sum() > 0.85
        assert track.box == pytest.approx(true_box(number), abs=3)
    fine = tracker.close_up(0, picture(1))
    assert fine.box == track.box
    assert (fine.mask & truth).sum() / (fine.mask | truth).sum() > 0.98
    assert np.array_equal(pickle.loads(pickle.dumps(track)).mask, track.mask)
    with pytest.raises(saccade.DeviceError, match="needs the CUDA backend"):
        _ = track.device_mask


def test_clicks_add_to_a_thing_and_take_from_it(model):
    frame = picture(0)
    frame[100:140, 160:200] = (255, 60, 0)
    red, blue = (40, 50), (180, 120)

    def holds(**clicks):
        tracker = saccade.Tracker(backend="cpu", fovea=True, model=model)
        tracker.add(frame, **clicks)
        return [bool(tracker.tracks[0].mask[y, x]) for x, y in (red, blue)]

    assert holds(point=blue, extent="part") == [False, True]
    assert holds(point=red, inside=[blue]) == [True, True]
    assert holds(point=red, outside=[blue]) == [True, False]
    with pytest.raises(TypeError, match="go with a point"):
        saccade.Tracker(fovea=False).add(frame, true_box(0), outside=[blue])


def test_a_live_tracker_keeps_up_with_frames_that_outrun_the_fovea(model):
    tracker = saccade.Tracker(backend="cpu", fovea=True, model=model, live_fps=1e6)
    tracker.add(picture(0), true_box(0))
    assert not tracker.tracks[0].mask.any()
    for number in range(1, 8):
        assert tracker.update(picture(number))[0].box == pytest.approx(true_box(number), abs=3)


def test_masks_turn_the_fovea_on_and_say_so(clip, model, tmp_path):
    with pytest.warns(RuntimeWarning, match="^masks needs the fovea, so the rows are those of fovea='on'"):
        rows = saccade.track(
            clip, [true_box(0)], end=1, backend="cpu", model=model, masks=tmp_path / "masks", columns="mask_area"
        )
    assert sorted(path.name for path in (tmp_path / "masks").glob("*.png")) == ["00000.png", "00001.png"]
    assert rows["mask_area"] == pytest.approx([SIDE**2] * 2, rel=0.15)


def test_a_point_without_the_fovea_says_what_to_do():
    late = saccade.Tracker(backend="cpu")
    late.add(picture(0), true_box(0))
    for tracker in (late, saccade.Tracker(fovea=False)):
        with pytest.raises(ValueError, match="a point needs the fovea, which fovea='on' turns on"):
            tracker.add(picture(0), point=(40, 50))
    with pytest.raises(ValueError, match="a close-up needs the fovea"):
        late.close_up(0, picture(0))
    with pytest.raises(ValueError, match="a point needs the fovea, but fovea is off"):
        saccade.track("demo", [(40, 50)], fovea=False)


def test_a_missing_model_says_how_to_get_it(tmp_path):
    with pytest.raises(ValueError, match=r"is not in .*; saccade\.fetch_model\("):
        saccade.Tracker(fovea=True, model=tmp_path)
    with pytest.raises(ValueError, match=r"is not in .*; saccade\.fetch_model\("):
        saccade.track("demo", [(1, 1, 9, 9)], fovea=True, model=tmp_path)
    with pytest.warns(RuntimeWarning, match=r"works alone: .*saccade\.fetch_model\("):
        saccade.Tracker(backend="cpu", model=tmp_path)


@pytest.mark.parametrize(("choice", "file"), [({}, r"tiny/.*model\.safetensors"), ({"name": "faces"}, r"\.onnx")])
def test_a_download_reaches_the_server_and_names_its_refusal(tmp_path, monkeypatch, choice, file):
    class Refuser(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Refuser) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setenv("HF_HUB_OFFLINE", "0")
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with pytest.raises(OSError, match=rf"cannot download .*{file}: .*404"):
            saccade.fetch_model(tmp_path, **choice)
