"""Pictures and clips with known answers."""

import subprocess
from pathlib import Path

import numpy as np

import saccade

WIDTH, HEIGHT, SIDE = 240, 160, 40


def texture(seed, height, width, cell):
    cells = np.random.default_rng(seed).integers(0, 256, (height // cell, width // cell, 3), np.uint8)
    return cells.repeat(cell, 0).repeat(cell, 1)


GROUND = texture(0, HEIGHT, WIDTH, 8) // 6 + 100
SQUARE = texture(1, SIDE, SIDE, 5) // np.array([4, 4, 3], np.uint8) + np.array([0, 0, 170], np.uint8)


def true_box(number):
    """The square goes right and down, and back again."""
    step = 40 - abs(40 - number % 80)
    return 20 + 3 * step, 30 + step, SIDE, SIDE


def picture(number, visible=True):
    """A red, patterned square on greyish ground, in BGR."""
    frame = GROUND.copy()
    x, y, _, _ = true_box(number)
    if visible:
        frame[y : y + SIDE, x : x + SIDE] = SQUARE
    return frame


def crossing_boxes(number):
    return [(20 + 4 * number, 50, SIDE, SIDE), (180 - 4 * number, 58, SIDE, SIDE)]


def crossing(number):
    """Two equal squares, of which one passes in front of the other."""
    frame = GROUND.copy()
    for x, y, _, _ in crossing_boxes(number):
        frame[y : y + SIDE, x : x + SIDE] = SQUARE
    return frame


def followed(dress=lambda frame: frame, frames=6, **options):
    """The square's tracks, when the tracker is given each picture as `dress` makes it."""
    tracker = saccade.Tracker(**{"backend": "cpu", "fovea": False} | options)
    tracker.add(dress(picture(0)), true_box(0))
    return [tracker.update(dress(picture(number)))[0] for number in range(1, frames)]


def write_clip(path: Path, frames: int, hidden=()) -> Path:
    pixels = b"".join(picture(number, number not in hidden).tobytes() for number in range(frames))
    source = f"-f rawvideo -pix_fmt bgr24 -s {WIDTH}x{HEIGHT} -r 30000/1001 -i -"
    target = "-pix_fmt yuv420p" if path.suffix == ".y4m" else "-c:v mpeg4 -q:v 2"
    subprocess.run(["ffmpeg", "-v", "error", *source.split(), *target.split(), path], input=pixels, check=True)
    return path


class OnlyDLPack:
    """An array of a library that Saccade has never heard of."""

    def __init__(self, array, device=(1, 0)):
        self.array, self.device = array, device

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.device
