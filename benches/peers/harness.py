"""What every side-by-side benchmark needs: the command, timing, peak memory and tables."""

import json
import os
import platform
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("SBM_LIMITS_BINARY", ROOT / "target/release/sbm-limits"))


@dataclass(frozen=True)
class Run:
    """What one process printed and cost."""

    stdout: str
    seconds: float
    cpu_seconds: float
    peak_megabytes: float

    def json(self) -> Any:
        """The output, read as one JSON document."""
        return json.loads(self.stdout)


def run(*command: object, stdin: str = "", allowed: Sequence[int] = (0,)) -> Run:
    """Run a command to its end, and fail unless its exit status is allowed.

    Linux counts a parent's memory towards its child's peak, so hold no large arrays here.
    """
    arguments = [str(word) for word in command]
    text_file = partial(tempfile.TemporaryFile, "w+")
    with text_file() as source, text_file() as sink, text_file() as notes:
        source.write(stdin)
        source.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(arguments, stdin=source, stdout=sink, stderr=notes)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in allowed:
            notes.seek(0)
            raise RuntimeError(f"{arguments} ended with {process.returncode}: {notes.read()}")
        sink.seek(0)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Run(sink.read(), seconds, cpu_seconds, usage.ru_maxrss * 1024 / 1e6)


def sbm_limits(*arguments: object, stdin: str = "", allowed: Sequence[int] = (0,)) -> Run:
    """Run the release build of the command."""
    return run(BINARY, *arguments, stdin=stdin, allowed=allowed)


def best_seconds(job: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several timings of a job."""
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        timings.append(time.perf_counter() - start)
    return min(timings)


def print_hardware() -> None:
    """Name the processor, since only ratios carry over to another."""
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    print(f"{next(names, platform.machine())}, {len(os.sched_getaffinity(0))} cores\n")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready, floats to three digits."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = (f"{float(f'{x:.3g}'):g}" if isinstance(x, float) else str(x) for x in row)
        print("| " + " | ".join(cells) + " |", flush=True)
    print()
