"""The arguments that several calls share, and their checks."""

import operator
import os
import warnings
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, Literal, NamedTuple, Protocol, SupportsFloat, TypeAlias, cast, get_args


class Frame(Protocol):
    """An array of uint8, shaped (height, width) or (height, width, 3)."""

    @property
    def __dlpack__(self) -> Any: ...


Numbers: TypeAlias = Iterable[SupportsFloat]
PathLike: TypeAlias = str | os.PathLike[str]
Backend: TypeAlias = Literal["auto", "cuda", "cpu"]
Channels: TypeAlias = Literal["bgr", "rgb"]
FoveaMode: TypeAlias = Literal["auto", "on", "sparse", "off"]
Extent: TypeAlias = Literal["detail", "part", "whole"]
OptionValue: TypeAlias = PathLike | float | list[str] | tuple[str | float, ...] | None

INT_LIMIT = 2**31

# Their flags take several values between commas. Any other flag is repeated for each item of a list.
_JOINED = {"columns", "detect", "draw", "except_", "only", "origin", "pin_offset", "plot_only", "plot_y"}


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
        raise TypeError(f"{rule}, not {' '.join(repr(values).split()):.80}") from None
    if len(result) not in counts:
        raise ValueError(f"{rule}, not {result}")
    return result


def fovea_mode(fovea: FoveaMode | bool) -> FoveaMode:
    if isinstance(fovea, bool):
        return "on" if fovea else "off"
    check_choice("fovea", fovea, FoveaMode)
    return fovea


class Settings(NamedTuple):
    backend: Backend
    seed: int
    fovea: FoveaMode
    threads: int


def settings(backend: Backend, seed: int, fovea: FoveaMode | bool, threads: int) -> Settings:
    check_choice("backend", backend, Backend)
    return Settings(
        backend, whole_number("seed", seed, 2**64), fovea_mode(fovea), whole_number("threads", threads, 1025)
    )


def real_number(name: str, value: float) -> float:
    if isinstance(value, bool) or not isinstance(cast(object, value), Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    return float(value)


def position(name: str, value: int | str | None) -> str | None:
    """A frame or a time, as the command line takes it."""
    if isinstance(value, float):
        raise TypeError(f"{name} must be a frame such as 120, or a time such as '4.5s' or '1:30', not {value}")
    return value if value is None or isinstance(value, str) else str(whole_number(name, value))


def path(name: str, value: PathLike) -> str:
    if not isinstance(cast(object, value), str | os.PathLike):
        raise TypeError(f"{name} must be a path, not {type(value).__name__}")
    text = os.fspath(value)
    if not text or "\0" in text:
        raise ValueError(f"{name} must be a path, not {text!r}")
    return text


def _flags_of(name: str, value: OptionValue) -> list[str]:
    flag = "--" + name.rstrip("_").replace("_", "-")
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    if name in _JOINED and isinstance(value, list | tuple):
        return _flags_of(name, ",".join(map(str, value)))
    if isinstance(value, list):
        return [text for item in value for text in _flags_of(name, item)]
    if not isinstance(cast(object, value), str | os.PathLike | Real):
        raise TypeError(f"{name} must be a text, a number or a bool, not {type(value).__name__}")
    text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    if "\0" in text:
        raise ValueError(f"{name} must hold no null character")
    return [f"{flag}={text}"]


def flags(options: Mapping[str, OptionValue]) -> list[bytes]:
    """What keyword arguments stand for on the command line."""
    return [os.fsencode(flag) for name, value in options.items() for flag in _flags_of(name, value)]


def warn_caller(messages: Iterable[str]) -> None:
    """For a public function to call, so that the warnings point at its caller's line."""
    for message in messages:
        warnings.warn(message, RuntimeWarning, stacklevel=3)
