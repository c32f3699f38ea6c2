import os
from collections.abc import Sequence
from pathlib import Path
from typing import final

def track(source: str, flags: Sequence[bytes], /) -> tuple[list[str], bytes, list[str], list[str]]: ...
def fetch_model(chosen: os.PathLike[str] | str, name: str, /) -> Path: ...

@final
class Job:
    @property
    def names(self) -> list[str]:
        """Its source, without any password, and its stem."""

@final
class JobOptions:
    def __init__(self, flags: Sequence[bytes], /) -> None: ...

@final
class Runner:
    def run(self, job: Job, threads: int, /) -> tuple[bool, int, list[str]]: ...

def prepare_jobs(table: str, options: JobOptions, /) -> tuple[list[Job], list[str]]: ...
def done_earlier(job: Job, options: JobOptions, /) -> tuple[bool, int, list[str]] | None: ...
def open_runner(options: JobOptions, /) -> tuple[Runner, list[str]]: ...
