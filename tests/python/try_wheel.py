"""usage: python try_wheel.py MODEL_FOLDER

Tries the wheel of scripts/wheel, once that is installed. It needs neither pytest nor the program ffmpeg.
"""

import ctypes
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import scenes

import saccade

RUNTIME = re.compile(r"lib(c|m|dl|rt|pthread|resolv|stdc..|gcc_s)\.so")


def main(model: str) -> None:
    package = Path(saccade.__file__).resolve().parent
    tracker = saccade.Tracker(fovea=True, model=model)
    tracker.add(scenes.picture(0), scenes.true_box(0))
    (track,) = tracker.update(scenes.picture(1))
    truth = (scenes.picture(1) != scenes.picture(1, visible=False)).any(axis=2)
    assert (track.mask & truth).sum() / (track.mask | truth).sum() > 0.85

    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "labelled.mp4")
        rows = saccade.track("demo", ["balloon=915,112,160,220"], end=9, fovea=False, record=recording)
        again = saccade.track(recording, [(915, 112, 160, 220)], fovea=False)
    np.testing.assert_allclose(again["x"], rows["x"], atol=10)
    assert "/Inter-SemiBold." in Path("/proc/self/maps").read_text()

    for part in package.glob("*.so"):
        ctypes.CDLL(str(part))
        libraries = re.findall(r"(\S+) => (.*)", subprocess.check_output(["ldd", part], text=True))
        foreign = [name for name, path in libraries if not path.startswith(str(package)) and not RUNTIME.match(name)]
        assert not foreign, foreign
    print(f"saccade {saccade.__version__} works on {tracker.backend}, from {package}")


if __name__ == "__main__":
    main(*sys.argv[1:])
