"""Beside OpenCV and PyTorch, which bring their own FFmpeg, OpenMP and CUDA. Neither is among the pinned tools."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

SCRIPT = """
import sys
import {}
import scenes
clip, model = sys.argv[1:]
video = cv2.VideoCapture(clip)
frames = [video.read()[1] for _ in range(10)]
rows = saccade.track(clip, [scenes.true_box(0)], end=9, fovea=False)
tracker = saccade.TrackerSaccade.create(fovea=False)
tracker.init(frames[0], scenes.true_box(0))
box = [tracker.update(frame) for frame in frames[1:]][-1][1]
planar = lambda frame: torch.from_numpy(frame).permute(2, 0, 1).contiguous().permute(1, 2, 0)
assert scenes.followed(planar) == scenes.followed(torch.from_numpy) == scenes.followed()
torch.set_num_threads(2)
(track,) = scenes.followed(torch.from_numpy, frames=2, fovea=True, model=model)
assert torch.get_num_threads() == 2
assert torch.conv2d(torch.ones(1, 8, 64, 64), torch.ones(8, 8, 3, 3)).mean() == 72
print(rows["x"][9], box[0], cv2.boundingRect(track.mask.view("uint8"))[0])
"""


@pytest.mark.skipif(not (find_spec("cv2") and find_spec("torch")), reason="opencv-python or PyTorch is not installed")
@pytest.mark.parametrize("order", ["cv2, torch, saccade", "saccade, saccade._engine, torch, cv2"])
def test_all_three_work_in_one_process(order, clip, model):
    command = [sys.executable, "-c", SCRIPT.format(order), clip, model]
    printed = subprocess.check_output(command, cwd=Path(__file__).parent, text=True)
    assert [float(word) for word in printed.split()] == pytest.approx([47, 47, 23], abs=2)
