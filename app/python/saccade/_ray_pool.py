"""Hands tasks to Ray's actors as they come free, and replaces those that die.

Ray's own retries would tie a task to its actor, and so leave it waiting for good where a node has gone.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError


@dataclass
class Result:
    value: Any = None  #: None if every attempt failed.
    fault: str = ""  #: Of the last attempt that failed.
    attempts: int = 0


def _cause(error: Any) -> str:
    if isinstance(error, RayTaskError):
        return str(error.cause)
    return f"its worker died ({type(error).__name__})"


class Pool:
    """Its actors have `start(plan)`, which returns warnings, and `run(*task)`."""

    def __init__(self, actor_class: Any, plan: object, retries: int) -> None:
        self.warnings: list[str] = []
        self._actor_class = actor_class
        self._plan = plan
        self._retries = retries
        self._calls: dict[Any, tuple[Any, int | None]] = {}  # The actor, and its task unless it is starting.
        self._idle: list[Any] = []

    def run(self, tasks: Sequence[tuple[Any, ...]], room: int) -> list[Result]:
        """On up to `room` actors. What an actor raises as it starts is raised here."""
        results = [Result() for _ in tasks]
        waiting = deque(range(len(tasks)))
        false_starts_left = room * self._retries
        try:
            for _ in range(min(room, len(tasks))):
                self._add_actor()
            while waiting or any(task is not None for _, task in self._calls.values()):
                # Only an actor that has started gets a task, since the cluster may never find room for the others.
                while waiting and self._idle:
                    actor, next_task = self._idle.pop(), waiting.popleft()
                    results[next_task].attempts += 1
                    self._calls[actor.run.remote(*tasks[next_task])] = actor, next_task
                (call,), _ = ray.wait(list(self._calls))
                actor, task = self._calls.pop(call)
                try:
                    value = ray.get(call)
                except RayError as error:
                    ray.kill(actor)
                    if task is not None:
                        results[task].fault = _cause(error)
                        if results[task].attempts <= self._retries:
                            waiting.append(task)
                    elif isinstance(error, RayTaskError):
                        raise error.cause from None
                    elif (false_starts_left := false_starts_left - 1) < 0:
                        raise RuntimeError("the workers die as they start; has every node this package?") from error
                    self._add_actor()
                    continue
                self._idle.append(actor)
                if task is None:
                    self.warnings += [warning for warning in value if warning not in self.warnings]
                else:
                    results[task].value = value
        finally:
            for actor in self._idle + [actor for actor, _ in self._calls.values()]:
                ray.kill(actor)
        return results

    def _add_actor(self) -> None:
        actor = self._actor_class.remote()
        self._calls[actor.start.remote(self._plan)] = actor, None
