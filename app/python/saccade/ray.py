"""The jobs of `saccade batch` on a Ray cluster. It needs the extra `saccade[ray]`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from . import _arguments, _libraries, _tracker, _wording
from ._arguments import Backend, FoveaMode, PathLike

try:
    import ray
except ModuleNotFoundError:
    raise ImportError("saccade.ray needs Ray: pip install ray") from None

with _libraries.named_if_missing("_engine", "saccade.ray"):
    from ._engine import Fovea, Job, JobOptions, done_earlier, open_runner, prepare_jobs

from ._ray_pool import Pool

__all__ = ["Outcome", "batch"]

_Container: TypeAlias = Literal["mp4", "mov", "mkv"]
_Summary: TypeAlias = tuple[bool, int, Sequence[str]]  # Whether it failed, its frames and its notes.


@dataclass(frozen=True)
class Outcome:
    """What became of one source."""

    source: str
    stem: str  #: Names its files.
    failed: bool
    frames: int
    notes: tuple[str, ...]  #: The cause of a failure, or else what a person should check.
    attempts: int  #: 0 if an earlier run had done it.


@dataclass(frozen=True)
class _Plan:
    """The options, in a form that can travel."""

    folder: str
    backend: Backend
    seed: int
    fovea: FoveaMode
    model: str | None
    start: str | None
    end: str | None
    both_ways: bool
    format: str
    masks: bool
    recording: str

    def options(self) -> JobOptions:
        settings, fovea = _arguments.settings(self.backend, self.seed, 0), Fovea(self.fovea, self.model)
        return JobOptions(
            self.folder, settings, fovea, self.start, self.end, self.both_ways, self.format, self.masks, self.recording
        )


class _Worker:
    """An actor, which loads the model once."""

    def start(self, plan: _Plan) -> list[str]:
        if not os.path.isdir(plan.folder):
            raise ValueError(f"{os.uname().nodename} has no folder {plan.folder}; the nodes must share their files")
        self._runner, warnings = open_runner(plan.options())
        return warnings

    def run(self, job: Job, threads: int) -> _Summary:
        return self._runner.run(job, threads)


def _outcome(job: Job, summary: _Summary, attempts: int) -> Outcome:
    (source, stem), (failed, frames, notes) = job.names, summary
    return Outcome(source, stem, failed, frames, tuple(map(_wording.reworded, notes)), attempts)


def _places(backend: Backend) -> tuple[int, dict[str, int], int]:
    """How many actors the cluster has room for, what each takes, and its threads."""
    resources = ray.cluster_resources()
    cores, gpus = int(resources.get("CPU", 0)), int(resources.get("GPU", 0))
    if gpus > 0 and backend != "cpu" and _tracker.has_cuda:
        return gpus, {"num_gpus": 1, "num_cpus": 0}, max(1, cores // gpus)
    if backend == "cuda":
        cause = "the Ray cluster has no GPU" if _tracker.has_cuda else "this build has no CUDA"
        raise _tracker.DeviceError(f"CUDA is not available: {cause}")
    if cores == 0:
        raise ValueError("the Ray cluster has no CPU to work on")
    return cores, {"num_cpus": 1}, 1


def batch(
    jobs: PathLike,
    out: PathLike,
    *,
    start: int | str | None = None,
    end: int | str | None = None,
    both_ways: bool = False,
    format: str = "csv",
    masks: bool = False,
    record: _Container | None = None,
    backend: Backend = "auto",
    seed: int = 0,
    fovea: FoveaMode | bool = "auto",
    model: PathLike | None = None,
    retries: int = 3,
) -> list[Outcome]:
    """Does what `saccade batch JOBS --out OUT` does, on the cluster that `ray.init` has joined.

    There is an actor for each GPU, or else for each core. Every node needs this package, and the sources and `out` at
    the same paths. Jobs that either this or the command line has finished are left alone. A job whose worker dies is
    tried again, up to `retries` times; one whose video is bad fails at once, and the others go on. The other arguments
    mean what the command line's flags do.

    Returns an outcome for each source, in the order of the list.
    """
    if not ray.is_initialized():
        raise RuntimeError("join a cluster first, with ray.init(address='auto')")
    if record is not None:
        _arguments.check_choice("record", record, _Container)
    retries = _arguments.whole_number("retries", retries)
    plan = _Plan(
        folder=os.path.abspath(_arguments.path("out", out)),
        backend=backend,
        seed=seed,
        fovea=_arguments.fovea_mode(fovea),
        model=None if model is None else os.path.abspath(_arguments.path("model", model)),
        start=None if start is None else _arguments.position("start", start),
        end=None if end is None else _arguments.position("end", end),
        both_ways=bool(both_ways),
        format=str(format),
        masks=bool(masks),
        recording=f".{record}" if record else "",
    )
    with _wording.reworded_errors():
        options = plan.options()
        room, needs, threads = _places(backend)
        listed, warnings = prepare_jobs(_arguments.path("jobs", jobs), options)
        _wording.warn_caller(warnings)
        outcomes = {job: _outcome(job, summary, 0) for job in listed if (summary := done_earlier(job, options))}
        waiting = [job for job in listed if job not in outcomes]
        pool = Pool(ray.remote(**needs)(_Worker), plan, retries)
        for job, result in zip(waiting, pool.run([(job, threads) for job in waiting], room), strict=True):
            outcomes[job] = _outcome(job, result.value or (True, 0, [result.fault]), result.attempts)
    _wording.warn_caller(pool.warnings)
    return [outcomes[job] for job in listed]
