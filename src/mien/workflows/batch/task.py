"""The pieces of a batch's work, as they travel to workers and back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mien.core.errors import FileError, InputError
from mien.core.settings import Settings
from mien.workflows.batch.destinations import Marked


@dataclass(frozen=True)
class Task:
    """`source` is the name in the table, and `path` holds in any working folder."""

    source: str
    path: str
    part: Path
    marked: Marked | None
    seconds: float  # A guess at how long it takes.


@dataclass
class Outcome:
    """`part` has the rows that could be read. It is the task's own only if all went well."""

    task: Task
    part: Path | None = None
    problems: list[FileError] = field(default_factory=list)


@dataclass(frozen=True)
class Orders:
    """What is the same for every task of a batch. `described` is from `Analyzer.describe`."""

    settings: Settings
    described: dict[str, Any] = field(hash=False)
    span: tuple[float, float]
    openface: bool


def bundled(tasks: Sequence[Task], seconds: float = 0.25) -> list[list[Task]]:
    """The longest first, so that no worker is left with one at the end; short ones together."""
    bundles: list[list[Task]] = []
    filled = seconds
    for task in sorted(tasks, key=lambda task: -task.seconds):
        if filled >= seconds:
            bundles.append([])
            filled = 0
        bundles[-1].append(task)
        filled += task.seconds
    return bundles


def crashed(task: Task) -> Outcome:
    """The outcome of a task on which workers keep dying."""
    cause = "each worker that tried it was killed; it may need more memory, or be damaged"
    return Outcome(task, None, [InputError(task.source, cause)])
