"""The fovea's model: where it is, its download, and whether a Tracker gets it."""

import os
import warnings
import weakref
from pathlib import Path

from . import _arguments, _libraries, _tracker
from ._arguments import FoveaMode, PathLike

_FILE_NAME = "model.safetensors"

# Trackers that live at the same time share the weights.
_open_models: weakref.WeakValueDictionary[Path, _tracker.Model] = weakref.WeakValueDictionary()


def _folder(model: PathLike | None) -> Path:
    if model is not None:
        return Path(_arguments.path("model", model)).absolute()
    cache = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (cache if cache.is_absolute() else Path.home() / ".cache") / "saccade" / "sam2.1-hiera-tiny"


def fetch_model(model: PathLike | None = None) -> Path:
    """Downloads the fovea's model (SAM 2.1 Hiera-tiny, 156 MB) unless it is there, and returns its folder.

    It comes from the Hugging Face Hub, or from $HF_ENDPOINT, and goes to the folder `model`, or else to the cache
    that the `saccade` program uses too. A download that is interrupted goes on from there the next time.
    """
    with _libraries.named_if_missing("_engine", "saccade.fetch_model"):
        from ._engine import fetch_model as fetch
    folder = _folder(model)
    fetch(folder)
    return folder


def _open(model: PathLike | None, settings: _tracker.Settings) -> _tracker.Model:
    folder = _folder(model)
    if folder.is_file():
        raise ValueError(f"{folder} is a file; model takes the folder that holds {_FILE_NAME}")
    if not (folder / _FILE_NAME).exists():
        call = "saccade.fetch_model()" if model is None else f"saccade.fetch_model({str(folder)!r})"
        raise ValueError(f"the fovea's model is not in {folder}; {call} downloads it (156 MB)")
    if obstacle := settings.fovea_obstacle():
        raise _tracker.DeviceError(obstacle)
    return _open_models.get(folder) or _open_models.setdefault(folder, _tracker.Model(folder))


def choose_model(mode: FoveaMode, model: PathLike | None, settings: _tracker.Settings) -> _tracker.Model | None:
    """By the command line's rules. The engine has them too, but a Tracker must work without the engine's libraries."""
    if mode != "auto":
        return _open(model, settings) if mode == "on" else None
    if settings.uses_cuda():
        try:
            return _open(model, settings)
        except (ValueError, _tracker.DeviceError) as error:
            obstacle = str(error)
    elif model is None:
        return None
    else:
        obstacle = "on the CPU the fovea runs only with fovea=True"
    warnings.warn(f"the fast tracker works alone: {obstacle}", RuntimeWarning, stacklevel=3)
    return None
