"""Tracking through frames that the caller brings."""

from typing import Literal

from . import _arguments, _tracker
from ._arguments import Backend, Channels, FoveaMode, Frame, Numbers, PathLike
from ._model import choose_model
from ._tracker import Track


class Tracker:
    """Follows up to 256 targets through a sequence of frames.

    A frame is a NumPy array, or anything with DLPack, of uint8. It is shaped (height, width) or (height, width, 3),
    with any strides, and is free to be reused when the call returns. One on the GPU stays there, and is read after the
    work queued on its library's current stream. Other threads run while a tracker works.

    Args:
        backend: "auto" takes CUDA where it works and else the CPU; "cuda" raises DeviceError instead.
        seed: The same seed and calls give the same tracks on a backend.
        fovea: Whether the network that outlines targets runs: True or "on", False or "off". With "auto" it runs on
            CUDA if its model is there, and on any backend if the first target is a point.
        model: The folder of the fovea's model, if not the one that `fetch_model` fills.
        channels: The order of a frame's colours: "bgr" as OpenCV has them, or "rgb".
        threads: For the CPU backend; 0 is one a core. They have no effect on the tracks.
    """

    def __init__(
        self,
        *,
        backend: Backend = "auto",
        seed: int = 0,
        fovea: FoveaMode | bool = "auto",
        model: PathLike | None = None,
        channels: Channels = "bgr",
        threads: int = 0,
    ) -> None:
        _arguments.check_choice("channels", channels, Channels)
        mode = _arguments.fovea_mode(fovea)
        self._settings = _arguments.settings(backend, seed, threads)
        self._rgb = channels == "rgb"
        self._model_folder = model
        self._model = choose_model(mode, model, self._settings)
        self._native = _tracker.ArrayTracker(self._settings, self._rgb, self._model)
        self._may_gain_fovea = mode == "auto" and self._model is None
        self._backend: Literal["cuda", "cpu"] = "cuda" if self._settings.uses_cuda() else "cpu"
        self._latest: list[Track] = []

    @property
    def backend(self) -> Literal["cuda", "cpu"]:
        """What it runs on."""
        return self._backend

    @property
    def tracks(self) -> list[Track]:
        """Each target's latest track, in order of id: from the last update, or else as it was added or corrected."""
        return sorted(self._latest, key=lambda track: track.id)

    def add(self, frame: Frame, box: Numbers | None = None, *, point: Numbers | None = None) -> int:
        """Learns a target in `frame`, and returns its id. Ids count from 0, and none is used twice.

        The target is what `box` holds, as (x, y, width, height) in pixels, or the whole thing under `point`, as (x, y).
        A point needs the fovea.
        """
        return self._start(None, frame, box, point)

    def correct(self, id: int, frame: Frame, box: Numbers | None = None, *, point: Numbers | None = None) -> None:
        """Starts a target afresh, as `add` does, under the same id."""
        self._start(_arguments.whole_number("id", id), frame, box, point)

    def remove(self, id: int) -> None:
        """Forgets a target."""
        self._native.remove(_arguments.whole_number("id", id))
        self._latest = [track for track in self._latest if track.id != id]

    def update(self, frame: Frame) -> list[Track]:
        """Finds every target in the next frame. The tracks are in order of id, and later calls leave them alone."""
        self._latest = self._native.update(frame)
        return self._latest.copy()

    def _start(self, id: int | None, frame: Frame, box: Numbers | None, point: Numbers | None) -> int:
        if box is not None and point is None:
            sides = _arguments.numbers(box, "a box must be four numbers (x, y, width, height)", 4)
            started = self._native.start_in_box(id, frame, sides)
        elif point is not None and box is None:
            place = _arguments.numbers(point, "a point must be two numbers (x, y)", 2)
            native, model = self._native, self._model
            if self._may_gain_fovea:
                model = choose_model("on", self._model_folder, self._settings)
                native = _tracker.ArrayTracker(self._settings, self._rgb, model)
            started = native.start_at_point(id, frame, place)
            self._native, self._model = native, model
        else:
            raise TypeError("give either a box or a point")
        self._may_gain_fovea = False
        self._latest = [track for track in self._latest if track.id != id] + [started]
        return started.id
