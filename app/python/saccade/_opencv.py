"""The interface of OpenCV's trackers. It needs no OpenCV."""

from typing import Any

from ._arguments import Frame, Numbers
from ._frames import Tracker


class TrackerSaccade:
    """Follows one target, in place of `cv2.TrackerCSRT`. It takes the arguments of `Tracker`."""

    def __init__(self, **options: Any) -> None:
        self._tracker = Tracker(**options)
        self._id: int | None = None

    @classmethod
    def create(cls, **options: Any) -> "TrackerSaccade":
        """Makes one, as `cv2.TrackerCSRT.create()` does."""
        return cls(**options)

    def init(self, image: Frame, boundingBox: Numbers) -> None:
        """Learns the target in the box (x, y, width, height). It may be called again, to start afresh."""
        if self._id is None:
            self._id = self._tracker.add(image, boundingBox)
        else:
            self._tracker.correct(self._id, image, boundingBox)

    def update(self, image: Frame) -> tuple[bool, tuple[int, int, int, int]]:
        """Returns True and the box in whole pixels, or False and zeros while the target is lost.

        Keep calling it, since the target is found again when it returns.
        """
        if self._id is None:
            raise ValueError("the tracker has no target: call init first")
        (track,) = self._tracker.update(image)
        if track.state == "lost":
            return False, (0, 0, 0, 0)
        x, y, width, height = map(round, track.box)
        return True, (x, y, width, height)
