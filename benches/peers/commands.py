"""Every subcommand on a small input, a usual one and ten times that. Run: commands.py [PATTERN]

Times are CPU seconds of the whole process and its children, from one run. Growth is the last size
over the one before, so that 10 is linear. Each block model has d = 8, and lambda = 1.6 unless it has
many groups. The contextual one has p = 500 unless that is what grows, and d = 5.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from harness import BINARY, ROOT, print_table, run, sbm_limits

Words = list[object]
NODES, FEWER = (1000, 100_000, 1_000_000), (200, 2000, 20_000)
BLOCK: Words = ["--groups", 3, "--degree", 8, "--lambda", 1.6]
ADAPTERS = ROOT / "examples/adapters"
SCRATCH = tempfile.TemporaryDirectory()
OUT = Path(SCRATCH.name, "out")


class Job(NamedTuple):
    """A command as a function of the size that grows."""

    name: str
    sizes: Sequence[int]
    command: Callable[[int], Words]


def contextual(n: int, p: int = 500) -> Words:
    """A model in which the features carry half of a signal of 2."""
    return ["--dimension", p, "--degree", 5, "--lambda", 1, "--mu", (n / p) ** 0.5]


def many(k: int) -> Words:
    """A block model whose k groups can be found."""
    return ["--groups", k, "--degree", 8, "--lambda", 2.2]


@cache
def drawn(family: str, n: int, *model: object, seed: int = 0) -> Path:
    """The folder of a sample."""
    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
    sbm_limits("sample", family, "--nodes", n, *model, "--seed", seed, "--out", folder)
    return folder


def converted(folder: Path, form: str) -> Path:
    """A part of a sample in another format, written by a process of its own."""
    run(sys.executable, Path(__file__).with_name("formats.py"), folder, form)
    return folder / form


def infer_block(n: int, model: Words, *flags: object) -> Words:
    """`infer` on a draw from the model, with its truth and its results written."""
    folder = drawn("block", n, *model)
    return ["infer", folder / "edges.txt", "--truth", folder / "labels.txt", "--out", OUT, *flags]


def infer_features(n: int, p: int, *flags: object, form: str = "") -> Words:
    """The same with features."""
    folder = drawn("contextual", n, *contextual(n, p))
    features = converted(folder, form) if form else folder / "features.npy"
    return ["infer", folder / "edges.txt", "--features", features, "--out", OUT, *flags]


def sweep(plan: str, *changes: str) -> Words:
    """A sweep into a new folder."""
    folder = tempfile.mkdtemp(dir=SCRATCH.name)
    return ["sweep", plan, *(f"--set={change}" for change in changes), "--out", folder]


def cells(count: int) -> Words:
    """Figure 1a's theory, on this many cells and the finer grid of their contours."""
    axis = ",".join(str(3 * at / (count // 10)) for at in range(count // 10))
    changes = [f"lambda1={axis}", "lambda2=0.3,0.6,0.9,1.2,1.5,1.8,2.1,2.4,2.7,3"]
    return [*sweep("figure-1a", *changes), "--theory-only"]


@cache
def swept(count: int) -> object:
    """The folder of such a sweep."""
    command = cells(count)
    sbm_limits(*command)
    return command[-2]


def plot(count: int, form: str) -> Words:
    """Its picture."""
    return ["plot", swept(count), "--out", OUT.with_suffix(form)]


def growing() -> Iterator[Job]:
    """The commands whose input has a size."""

    def sample(family: str, n: int, model: Words) -> Words:
        return ["sample", family, "--nodes", n, *model, "--out", OUT.with_suffix(".draw")]

    yield Job("sample block, n", NODES, lambda n: sample("block", n, BLOCK))
    yield Job("sample block, k", (2, 100, 1000), lambda k: sample("block", 10**5, many(k)))
    yield Job("sample contextual, n", FEWER, lambda n: sample("contextual", n, contextual(n)))
    yield Job("infer, given, n", NODES, lambda n: infer_block(n, BLOCK, *BLOCK))
    yield Job("infer, learned, n", NODES, lambda n: infer_block(n, BLOCK))
    groups = (2, 4, 40)
    yield Job("infer, given, k", groups, lambda k: infer_block(20_000, many(k), *many(k)))
    yield Job("infer, learned, k", groups, lambda k: infer_block(20_000, many(k)))

    def reading(form: str) -> Job:
        def command(n: int) -> Words:
            return ["infer", converted(drawn("block", n, *BLOCK), form), *BLOCK, "--max-sweeps", 1]

        return Job(f"infer, one sweep, {form}, n", (1000, 30_000, 300_000), command)

    forms = ["named.csv", "edges.gz", "edges.npy", "graph.mtx", "graph.gml", "graph.graphml"]
    yield from map(reading, forms)
    yield Job("infer, features, given, n", FEWER, lambda n: infer_features(n, 500, *contextual(n)))
    yield Job("infer, features, learned, n", FEWER, lambda n: infer_features(n, 500))
    yield Job("infer, features, learned, p", FEWER, lambda p: infer_features(1000, p))
    yield Job(
        "infer, linearised, n",
        FEWER,
        lambda n: infer_features(n, 500, *contextual(n), "--linearised"),
    )
    yield Job(
        "infer, features.csv, n",
        FEWER,
        lambda n: infer_features(n, 500, *contextual(n), form="features.csv"),
    )

    def draws(family: str, n: int, model: Words, count: int) -> Words:
        folders = (drawn(family, n, *model, seed=seed) for seed in range(count))
        return ["check", "sampler", family, *folders]

    name = "check sampler"
    yield Job(f"{name} block, n", (300, 30_000, 300_000), lambda n: draws("block", n, BLOCK, 4))
    yield Job(f"{name} block, draws", (2, 20, 200), lambda m: draws("block", 2000, BLOCK, m))
    yield Job(f"{name} contextual, n", FEWER, lambda n: draws("contextual", n, contextual(n), 4))

    def estimator(family: str, n: int, model: Words) -> Words:
        flags = ["--nodes", n, *model, "--revealed", 0.1, "--instances", 3, "--no-cavity"]
        return ["check", "estimator", family, *flags, "--", *adapter("estimator.py")]

    name = "check estimator"
    yield Job(f"{name} block, n", FEWER, lambda n: estimator("block", n, BLOCK))
    yield Job(f"{name} contextual, n", FEWER, lambda n: estimator("contextual", n, contextual(n)))

    row = ["lambda1=1.4,2", "lambda2=1.7"]
    yield Job(
        "sweep figure-1b, n", (300, 4000, 40_000), lambda n: sweep("figure-1b", *row, f"nodes={n}")
    )
    cell = ["lambda=1.1", "mu=2", "trials=2"]
    yield Job(
        "sweep contextual-phase, n",
        (100, 400, 4000),
        lambda n: sweep("contextual-phase", *cell, f"nodes={n}"),
    )
    counts = (20, 40, 400)
    yield Job("sweep --theory-only, cells", counts, cells)
    yield Job("plot as SVG, cells", counts, lambda count: plot(count, ".svg"))
    yield Job("plot as PNG, cells", counts, lambda count: plot(count, ".png"))


def adapter(name: str) -> Words:
    """The command that starts one of the example adapters."""
    return [sys.executable, ADAPTERS / name]


FIXED: dict[str, Words] = {
    "eval contextual.g": ["eval", "contextual.g", "--kappa", 3, "--sigma_sq", 4],
    "explain": ["explain", "contextual.amp.tracks_bp"],
    "check values, of eval --stdin": ["check", "values", "--", BINARY, "eval", "--stdin"],
    "check trace, of bp.py": ["check", "trace", "--", *adapter("bp.py")],
    "verify": ["verify"],
}


def scaling(job: Job) -> list[object]:
    """One row. A run that does not converge counts too, since some are stopped after a sweep."""
    runs = [sbm_limits(*job.command(size), allowed=(0, 3)) for size in job.sizes]
    times, usual, large = [x.cpu_seconds for x in runs], runs[1], runs[2]
    growth = [times[2] / times[1], large.peak_megabytes / usual.peak_megabytes]
    return [job.name, ", ".join(map(str, job.sizes)), *times, large.peak_megabytes, *growth]


def main(pattern: str = "") -> None:
    """Print the rows whose names hold the pattern."""
    header = ["Command, and what grows", "Sizes", "Small, s", "Usual, s", "Tenfold, s", "Its MB"]
    rows = (scaling(job) for job in growing() if pattern in job.name)
    print_table([*header, "Growth of time", "of memory"], rows)
    runs = ((name, sbm_limits(*words)) for name, words in FIXED.items() if pattern in name)
    costs = ([name, x.cpu_seconds, x.seconds, x.peak_megabytes] for name, x in runs)
    print_table(["Command", "CPU, s", "Wall, s", "MB"], costs)


if __name__ == "__main__":
    with SCRATCH:
        main(*sys.argv[1:])
