import os
from collections.abc import Sequence
from typing import final

from ._tracker import Settings

@final
class Fovea:
    def __init__(self, mode: str, model: str | None) -> None: ...

def track_clip(
    source: str, targets: Sequence[tuple[str, bool]], start: str, end: str | None, settings: Settings, fovea: Fovea
) -> tuple[bytes, list[str], list[str]]: ...
def fetch_model(folder: os.PathLike[str], /) -> None: ...
