"""Tracking through a video, as `saccade track` does it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments
from ._arguments import Backend, FoveaMode, Numbers, OptionValue, PathLike
from ._kinds import Marker, Quad

_STATES = np.array(["tracking", "uncertain", "lost"])


def _target_flags(target: Numbers | str | Quad | Marker) -> list[bytes]:
    if isinstance(target, str):
        return _arguments.flags({"box": target})
    if isinstance(target, Quad | Marker):
        values = target.numbers()
        flag = "quad" if isinstance(target, Quad) else "marker"
    else:
        rule = "each target in the list must be a box (x, y, w, h), a point (x, y), a Quad or a Marker"
        values = _arguments.numbers(target, rule, 4, 2)
        flag = "point" if len(values) == 2 else "box"
    return _arguments.flags({flag: ",".join(map(repr, values))})


def track(
    source: PathLike,
    targets: Iterable[Numbers | str | Quad | Marker] = (),
    *,
    start: int | str | None = None,
    end: int | str | None = None,
    backend: Backend = "auto",
    seed: int = 0,
    fovea: FoveaMode | bool = "auto",
    model: PathLike | None = None,
    threads: int = 0,
    **options: OptionValue,
) -> dict[str, NDArray[Any]]:
    """Tracks targets through a source, and returns the columns that `saccade track` writes, for `pandas.DataFrame`.

    They are frame, time_s, id, x, y, w, h, confidence, state and name, any that the options add, and with a quad x1, y1
    to x4, y4, rounded as in the CSV. Other threads run meanwhile, and Ctrl-C stops it. The arguments from `backend` to
    `threads` are those of `Tracker`.

    Args:
        source: A video, a folder of images, a TIFF stack, a project, a stream's URL, "camera:N" or "demo".
        targets: Each is a box (x, y, w, h), a point (x, y), which needs the fovea, a `Quad`, a `Marker`, or a box as
            text with a name and a start, such as "ball=610,340,24,24@1:30". Their ids are their places in this list.
        start: A frame such as 120, or a time such as "4.5s" or "1:30".
        end: The last frame that is taken, or the first time that is left out. A live source needs one.
        options: The other flags of `saccade track`, as in `both_ways=True, detect="face", record="tracked.mp4"`. A
            list repeats a flag, and `--import` is `import_`.
    """
    from . import _engine  # Here, so that a Tracker needs none of the engine's libraries.

    if isinstance(targets, str | dict | Quad | Marker) or not isinstance(targets, Iterable):
        raise TypeError(f"targets must be a list, not {type(targets).__name__}")
    named: dict[str, OptionValue] = {
        "start": _arguments.position("start", start),
        "end": _arguments.position("end", end),
        "model": None if model is None else _arguments.path("model", model),
        **_arguments.settings(backend, seed, fovea, threads)._asdict(),
    }
    flags = [flag for target in targets for flag in _target_flags(target)] + _arguments.flags(named | options)
    header, cells, names, warnings = _engine.track(_arguments.path("source", source), flags)
    _arguments.warn_caller(warnings)
    table = np.frombuffer(cells).reshape(-1, len(header))
    columns: dict[str, NDArray[Any]] = {name: table[:, place].copy() for place, name in enumerate(header)}
    for name in ("frame", "id", "state", "name"):
        columns[name] = columns[name].astype(np.int64)
    return columns | {"state": _STATES[columns["state"]], "name": np.array(names, str)[columns["name"]]}
