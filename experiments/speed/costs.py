"""What the benchmark is given, and what a program costs."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


@dataclass(frozen=True)
class Bench:
    """A part may use only the arguments that it lists in bench.py."""

    hangtime: Path
    baseline: Path
    baseline_commit: str
    fetched: Path
    peers: list[Path]
    every: int
    #: The parts share what they make in this folder.
    work: Path


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    #: User and system, with those of its child processes.
    cpu_seconds: float
    #: The peak of its largest process.
    megabytes: float
    output: str

    def cells(self) -> list[str]:
        return [f"{self.cpu_seconds:.2f}", f"{self.megabytes:.0f}"]


def cost(
    *command: object,
    folder: Path = ROOT,
    variables: Mapping[str, object] | None = None,
    exit_status: int | None = 0,
    meanwhile: Callable[[subprocess.Popen[str]], None] | None = None,
) -> Cost:
    """Run a program, which has to end with `exit_status` if that is given.

    If it is a server, `meanwhile` uses it and then ends it.
    """
    words = [str(word) for word in command]
    environment = os.environ | {name: str(value) for name, value in (variables or {}).items()}
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as errors:
        child = subprocess.Popen(words, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True)
        if meanwhile:
            meanwhile(child)
        output = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
        if exit_status not in (None, os.waitstatus_to_exitcode(status)):
            errors.seek(0)
            sys.exit(f"{shlex.join(words)} failed:\n{output[-2000:]}{errors.read()[-2000:]}")
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output)
