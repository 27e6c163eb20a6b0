"""Every function of the catalogue through each interface. Run: functions.py [PATTERN]

Times are wall-clock, for one call on the random inputs of cases.py. Rust is `Function::floats`, in
../requests.rs. `--stdin` is a whole process over many requests. An array in Python is shared among
all cores. A call that takes over a fifth of a second is timed once, through the command alone.
"""

import json
import sys
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from cases import CASES, Case, Draws, Inputs
from harness import ROOT, best_seconds, print_table, run, sbm_limits
from sbm_limits import evaluate
from sbm_limits._catalog import FUNCTIONS

ROUND = 0.2
"""The seconds to spend on one round of requests."""


@cache
def rust() -> str:
    """The path of the Rust side, which is built if need be."""
    cargo = ["cargo", "build", "--manifest-path", ROOT / "Cargo.toml", "--bench", "requests"]
    lines = run(*cargo, "--release", "--message-format", "json").stdout.splitlines()
    built = (json.loads(line) for line in lines)
    return next(
        str(x["executable"])
        for x in built
        if x.get("executable") and "bench" in x["target"]["kind"]
    )


def calls(inputs: Inputs, count: int) -> Iterator[Inputs]:
    """The inputs of one call after another."""
    for at in range(count):
        yield {name: x[at] if isinstance(x, np.ndarray) else x for name, x in inputs.items()}


def requests(case: Case, count: int, digits: int | None = None) -> str:
    """Lines for `eval --stdin`."""
    given = calls(case.draw(Draws(count)), count)
    asked = ({"function": case.function, "inputs": x, "digits": digits} for x in given)
    return "".join(json.dumps(x, default=np.ndarray.tolist) + "\n" for x in asked)


def served(lines: str) -> float:
    """The seconds of a process that answers all of these requests."""
    result = sbm_limits("eval", "--stdin", stdin=lines)
    if '{"error"' in result.stdout:
        raise SystemExit(f"a request was refused: {result.stdout[:500]}")
    return result.seconds


def through_stdin(case: Case, digits: int | None = None) -> tuple[float, int]:
    """The seconds of one request, and a number of requests that fills a good part of a round."""
    count = 1
    while (seconds := served(requests(case, count, digits))) < ROUND / 10:
        count *= 10
    return seconds / count, count


def row(case: Case) -> list[Any]:
    """The microseconds of one call in f64, and the milliseconds of each enclosure."""
    seconds, count = through_stdin(case)
    times: list[float | None] = [None, seconds, None, None]
    if seconds < ROUND:
        inputs = case.draw(Draws(count))
        single = list(calls(inputs, min(count, 1000)))
        whole = best_seconds(partial(evaluate, case.function, **inputs)) / count
        each = best_seconds(lambda: [evaluate(case.function, **x) for x in single]) / len(single)
        alone = float(run(rust(), stdin=requests(case, count)).stdout)
        times = [alone, seconds, whole if inputs else None, each]
    enclosures = (f"{n}: {1e3 * through_stdin(case, n)[0]:.3g}" for n in case.digits)
    micro = ("" if x is None else 1e6 * x for x in times)
    return [case.function, case.size, *micro, "; ".join(enclosures)]


def main(pattern: str = "") -> None:
    """Print the rows whose functions hold the pattern."""
    if missing := FUNCTIONS.keys() - {case.function for case in CASES}:
        raise SystemExit(f"cases.py has no inputs for {', '.join(missing)}")
    interfaces = ["Rust, µs", "`--stdin`, µs", "Python array, µs", "Python call, µs"]
    rows = (row(case) for case in CASES if pattern in case.function)
    print_table(["Function", "Size", *interfaces, "Digits: ms"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
