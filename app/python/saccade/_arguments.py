"""The arguments that several calls share, and their checks."""

import operator
import os
from collections.abc import Iterable
from typing import Any, Literal, Protocol, SupportsFloat, TypeAlias, cast, get_args

from . import _tracker


class Frame(Protocol):
    """An array of uint8, shaped (height, width) or (height, width, 3)."""

    @property
    def __dlpack__(self) -> Any: ...


Numbers: TypeAlias = Iterable[SupportsFloat]
PathLike: TypeAlias = str | os.PathLike[str]
Backend: TypeAlias = Literal["auto", "cuda", "cpu"]
Channels: TypeAlias = Literal["bgr", "rgb"]
FoveaMode: TypeAlias = Literal["auto", "on", "off"]

INT_LIMIT = 2**31


def check_choice(name: str, value: object, choices: Any) -> None:
    """`choices` is a Literal."""
    if value not in get_args(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, get_args(choices)))}, not {value!r}")


def whole_number(name: str, value: int, limit: int = INT_LIMIT) -> int:
    """From 0 up to just below the limit."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not 0 <= number < limit:
        raise ValueError(f"{name} must be from 0 to {limit - 1}, not {number}")
    return number


def numbers(values: Numbers, rule: str, *counts: int) -> tuple[float, ...]:
    """Takes tuples, lists, arrays and tensors. `rule` says what is wanted, for the message."""
    try:
        if isinstance(values, str | bytes):
            raise TypeError
        result = tuple(map(float, values))
    except (TypeError, ValueError):
        raise TypeError(f"{rule}, not {' '.join(repr(values).split())}") from None
    if len(result) not in counts:
        raise ValueError(f"{rule}, not {result}")
    return result


def fovea_mode(fovea: FoveaMode | bool) -> FoveaMode:
    if isinstance(fovea, bool):
        return "on" if fovea else "off"
    check_choice("fovea", fovea, FoveaMode)
    return fovea


def settings(backend: Backend, seed: int, threads: int) -> _tracker.Settings:
    check_choice("backend", backend, Backend)
    return _tracker.Settings(backend, whole_number("seed", seed, 2**64), whole_number("threads", threads, 1025))


def position(name: str, value: int | str) -> str:
    """A frame or a time, as the command line takes it."""
    if isinstance(value, float):
        raise TypeError(f"{name} must be a frame such as 120, or a time such as '4.5s' or '1:30', not {value}")
    return value if isinstance(value, str) else str(whole_number(name, value))


def path(name: str, value: PathLike) -> str:
    if not isinstance(cast(object, value), str | os.PathLike):
        raise TypeError(f"{name} must be a path, not {type(value).__name__}")
    text = os.fspath(value)
    if not text or "\0" in text:
        raise ValueError(f"{name} must be a path, not {text!r}")
    return text
