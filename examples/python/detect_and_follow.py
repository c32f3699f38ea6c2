"""A detector starts targets now and then, and Saccade follows them on every frame between.

usage: python detect_and_follow.py VIDEO

The detector here finds red things, so that it needs no weights. Put your own in its place.
"""

import sys
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

import saccade

Box = tuple[float, float, float, float]
Picture = NDArray[np.uint8]

DETECT_EVERY = 10  # frames


def runs(flags: NDArray[np.bool_]) -> list[list[int]]:
    """The start and end of each run of True that is at least 8 long."""
    ends = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    return [[int(start), int(end)] for start, end in ends if end - start >= 8]


def detect(frame: Picture) -> Iterator[Box]:
    red = frame[..., 2] > frame[..., :2].max(axis=2).astype(int) + 60
    for top, bottom in runs(red.sum(axis=1) > 0):
        for left, right in runs(red[top:bottom].sum(axis=0) > 0):
            yield left, top, right - left, bottom - top


def holds_centre(box: Box, other: Box) -> bool:
    x, y, width, height = box
    return x < other[0] + other[2] / 2 < x + width and y < other[1] + other[3] / 2 < y + height


def follow(frames: Iterable[Picture]) -> Iterator[list[saccade.Track]]:
    tracker = saccade.Tracker()
    for number, frame in enumerate(frames):
        tracks = tracker.update(frame)
        if number % DETECT_EVERY == 0:
            for track in tracks:
                if track.state == "lost":
                    tracker.remove(track.id)
            for box in detect(frame):
                if not any(holds_centre(track.box, box) for track in tracker.tracks):
                    tracker.add(frame, box)
        yield tracker.tracks


def read(path: str) -> Iterator[Picture]:
    import cv2

    video = cv2.VideoCapture(path)
    while (frame := video.read()[1]) is not None:
        yield frame


if __name__ == "__main__":
    for number, tracks in enumerate(follow(read(sys.argv[1]))):
        print(number, *tracks)
