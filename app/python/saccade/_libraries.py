"""Says which of the system's libraries a compiled module lacks. The wheel carries none of them."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


def _missing_from(path: str) -> list[str]:
    """The loader names only the first."""
    try:
        listing = subprocess.run(["ldd", path], capture_output=True, text=True, check=False).stdout
    except OSError:
        return []
    return sorted(set(re.findall(r"(\S+) => not found", listing)))


@contextmanager
def named_if_missing(module: str, needed_by: str) -> Iterator[None]:
    """Turns a failure to load `module` into one line."""
    try:
        yield
    except ImportError as error:
        if error.path is None or not os.path.basename(error.path).startswith(f"{module}."):
            raise
        if missing := ", ".join(_missing_from(error.path)):
            cause = f"needs libraries that this system lacks: {missing}; install them, or build Saccade here"
        else:
            cause = f"does not load on this system: {error}; build Saccade here"
        raise ImportError(f"{needed_by} {cause}") from None
