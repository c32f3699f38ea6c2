"""The models: where they are, and their download."""

import os
import weakref
from pathlib import Path
from typing import Literal

from . import _arguments
from ._arguments import PathLike
from ._tracker import ModelLocation

_in_use: weakref.WeakValueDictionary[tuple[Path, bool], ModelLocation] = weakref.WeakValueDictionary()


def location(model: PathLike | None) -> ModelLocation:
    """Trackers that hold the same one share the weights."""
    fresh = ModelLocation("" if model is None else os.path.join(os.getcwd(), _arguments.path("model", model)))
    return _in_use.setdefault((fresh.folder, model is None), fresh)


def fetch_model(model: PathLike | None = None, *, name: Literal["fovea", "faces", "objects"] = "fovea") -> Path:
    """Downloads a model unless it is there, and returns its folder.

    The fovea's is SAM 2.1 Hiera-tiny (156 MB), that for faces YuNet (233 kB), and that for objects DETR (167 MB).

    It comes from the Hugging Face Hub or its cache, as the Hub's variables say, such as $HF_ENDPOINT, $HF_TOKEN and
    $HF_HUB_OFFLINE. It goes to the folder `model`, or else to the cache that the `saccade` program uses too. A
    download that is interrupted goes on from there the next time.
    """
    from ._engine import fetch_model as fetch  # Here, so that a Tracker needs none of the engine's libraries.

    return fetch("" if model is None else location(model).folder, name)
