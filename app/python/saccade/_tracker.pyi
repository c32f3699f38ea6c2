import os
from collections.abc import Sequence
from typing import Any, Literal, final

import numpy as np
from numpy.typing import NDArray

version: str
has_cuda: bool

class DeviceError(RuntimeError):
    """CUDA was asked for and is missing, or one of its calls failed."""

@final
class Track:
    """Where one target is in one frame."""

    @property
    def id(self) -> int:
        """What Tracker.add returned."""
    @property
    def box(self) -> tuple[float, float, float, float]:
        """(x, y, width, height) in pixels. That of a lost target is the best guess."""
    @property
    def confidence(self) -> float:
        """From 0 to 1."""
    @property
    def state(self) -> Literal["tracking", "uncertain", "lost"]: ...
    @property
    def mask(self) -> NDArray[np.bool_] | None:
        """With the frame's height and width; None without the fovea."""
    @property
    def device_mask(self) -> Any:
        """The mask on the tracker's GPU, for from_dlpack of PyTorch or CuPy."""

@final
class Settings:
    def __init__(self, backend: str, seed: int, threads: int, /) -> None: ...
    def uses_cuda(self) -> bool: ...
    def fovea_obstacle(self) -> str: ...

@final
class Model:
    def __init__(self, folder: os.PathLike[str], /) -> None: ...

@final
class ArrayTracker:
    def __init__(self, settings: Settings, rgb: bool, model: Model | None) -> None: ...
    def start_in_box(self, id: int | None, frame: object, box: Sequence[float]) -> Track: ...
    def start_at_point(self, id: int | None, frame: object, point: Sequence[float]) -> Track: ...
    def remove(self, id: int, /) -> None: ...
    def update(self, frame: object) -> list[Track]: ...
    @property
    def cpp_time_ns(self) -> int: ...
