"""Tracking through a video, by the command line's own way."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _libraries, _wording
from ._arguments import Backend, FoveaMode, Numbers, PathLike

# As Row in engine/clip_rows.hpp.
_ROW = np.dtype(
    [("frame", np.int64), ("time_s", np.float64), ("id", np.int64)]
    + [(column, np.float64) for column in ("x", "y", "w", "h", "confidence")]
    + [("state", np.int64)]
)
_STATES = np.array(["tracking", "uncertain", "lost"])


def _request(target: Numbers | str) -> tuple[str, bool]:
    """The command line's text, and whether it is a point's."""
    if isinstance(target, str):
        return target, False
    values = _arguments.numbers(target, "each target in the list must be a box (x, y, w, h) or a point (x, y)", 4, 2)
    return ",".join(map(repr, values)), len(values) == 2


def track(
    source: PathLike,
    targets: Iterable[Numbers | str],
    *,
    start: int | str = 0,
    end: int | str | None = None,
    backend: Backend = "auto",
    seed: int = 0,
    fovea: FoveaMode | bool = "auto",
    model: PathLike | None = None,
    threads: int = 0,
) -> dict[str, NDArray[Any]]:
    """Tracks targets through a source, and returns the columns that `saccade track` writes, for `pandas.DataFrame`.

    They are frame, time_s, id, x, y, w, h, confidence, state and name, rounded as in the CSV. Other threads run
    meanwhile, and Ctrl-C stops it. The arguments from `backend` on are those of `Tracker`.

    Args:
        source: A video, a folder of images, a TIFF stack, a stream's URL, "camera:N" or "demo".
        targets: Each is a box (x, y, w, h), a point (x, y), which needs the fovea, or a box as text with a name and a
            start, such as "ball=610,340,24,24@1:30". Their ids are their places in this list.
        start: A frame such as 120, or a time such as "4.5s" or "1:30".
        end: The last frame that is taken, or the first time that is left out. A live source needs one.
    """
    with _libraries.named_if_missing("_engine", "saccade.track"):
        from ._engine import Fovea, track_clip
    if isinstance(targets, str | dict) or not isinstance(targets, Iterable):
        raise TypeError(f"targets must be a list of boxes, not {type(targets).__name__}")
    requests = [_request(target) for target in targets]
    if not requests:
        raise ValueError("there is nothing to track: the list of targets is empty")
    with _wording.reworded_errors():
        packed, names, warnings = track_clip(
            _arguments.path("source", source),
            requests,
            _arguments.position("start", start),
            None if end is None else _arguments.position("end", end),
            _arguments.settings(backend, seed, threads),
            Fovea(_arguments.fovea_mode(fovea), None if model is None else _arguments.path("model", model)),
        )
    _wording.warn_caller(warnings)
    rows = np.frombuffer(packed, _ROW)
    columns = {column: rows[column].copy() for column in _ROW.names or ()}
    return columns | {"state": _STATES[rows["state"]], "name": np.array(names)[rows["id"]]}
