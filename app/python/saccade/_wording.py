"""The engine's messages name the command line's flags. This makes them name Python's arguments."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ._tracker import DeviceError

_FLAG = re.compile(r"(?:^|(?<=[ ']))--([a-z]+(?:-[a-z]+)*)\b")


def reworded(message: str) -> str:
    message = message.replace("'saccade model fetch'", "saccade.fetch_model()").replace("each --point", "each point")
    message = message.replace(" (see --help)", "")
    return _FLAG.sub(lambda flag: flag[1].replace("-", "_"), message)


@contextmanager
def reworded_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, DeviceError) as error:
        error.args = (reworded(str(error)),)
        raise


def warn_caller(messages: Iterable[str]) -> None:
    """For a public function to call, so that the warnings point at its caller's line."""
    for message in messages:
        warnings.warn(reworded(message), RuntimeWarning, stacklevel=3)
