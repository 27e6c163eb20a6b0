"""The Python package's other calls, its `infer` beside the command's, and its G beside numpy's.

Times are wall-clock, and the best of a few runs. Run: package.py
"""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import igraph
import networkx
import numpy as np
import scipy.sparse
from harness import best_seconds, print_table, sbm_limits
from sbm_limits import check, contextual, infer, sample
from sbm_limits._records import flags

WORKLOADS: dict[str, tuple[str, dict[str, Any]]] = {
    "W1": ("block", {"nodes": 100_000, "groups": 3, "degree": 30, "lam": 1.5}),
    "W3": ("contextual", {"nodes": 20_000, "dimension": 5000, "degree": 5, "lam": 0.9, "mu": 1.5}),
}


NODES = (1000, 30_000, 300_000)
MODEL: dict[str, Any] = {"groups": 3, "degree": 8, "lam": 1.6}


def calls(n: int) -> dict[str, Callable[[], object]]:
    """Each call that converts Python's objects, on a block model of n nodes."""
    draw = sample.block(nodes=n, **MODEL)
    edges, given = draw.edges, partial(infer, **MODEL)
    sparse = scipy.sparse.csr_array((np.ones(len(edges)), edges.T), shape=(n, n))
    estimator = partial(check.estimator, nodes=n // 30, instances=3, no_cavity=True, **MODEL)
    return {
        "sample.block": partial(sample.block, nodes=n, **MODEL),
        "infer, array": partial(given, edges),
        "infer, array, learned": partial(infer, edges),
        "infer, array and truth": partial(given, edges, truth=draw.labels),
        "infer, array and a dictionary": partial(
            given, edges, truth=dict(enumerate(draw.labels)), nodes=n
        ),
        "infer, array of names": partial(given, edges.astype(str)),
        "infer, scipy": partial(given, sparse),
        "infer, igraph": partial(given, igraph.Graph(n, edges)),
        "infer, NetworkX": partial(given, networkx.Graph(edges.tolist())),
        "check.sampler": partial(check.sampler, "block", [(edges, draw.labels)], **MODEL),
        "check.estimator, n/30": partial(estimator, "block", lambda x: 0 * x.labels),
    }


def growing() -> Iterator[list[object]]:
    """The seconds of each call at each size, and the last over the one before."""
    timed = [{name: best_seconds(job, 2) for name, job in calls(n).items()} for n in NODES]
    for name in timed[0]:
        yield [name, *(column[name] for column in timed), timed[2][name] / timed[1][name]]


def inference(name: str) -> list[object]:
    """The command's seconds to load and to solve, and those of the whole call from arrays."""
    family, model = WORKLOADS[name]
    draw = getattr(sample, family)(**model, seed=1)
    with tempfile.TemporaryDirectory() as folder:
        sbm_limits("sample", family, *flags(model), "--seed=1", "--out", folder)
        files = [f"{folder}/edges.txt"]
        if draw.features is not None:
            files += ["--features", f"{folder}/features.npy"]
        call = partial(infer, draw.edges, features=draw.features, **model)
        rust, python = [], []
        for _ in range(5):
            rust.append(sbm_limits("infer", *files, *flags(model), "--json").json()["seconds"])
            python.append(best_seconds(call, 1))
    load, solve = (min(seconds[part] for seconds in rust) for part in ("load", "solve"))
    return [name, load, solve, min(python), min(python) / solve]


def broadcasts() -> Iterator[list[object]]:
    """G with its slope from the package, and G alone from numpy."""

    def with_numpy(kappa: Any, sigma_sq: Any) -> Any:
        sigma = np.sqrt(sigma_sq)
        return np.where(kappa > sigma, (kappa + sigma_sq / kappa) / 2, sigma)

    random, count = np.random.default_rng(1), 10**6
    cases: dict[str, tuple[Any, Any]] = {
        "two random arrays": (random.uniform(0.1, 4, count), random.uniform(0, 8, count)),
        "a grid and a number": (np.linspace(0.1, 4, count), 4.0),
    }
    for name, inputs in cases.items():
        assert np.allclose(contextual.g(*inputs).value, with_numpy(*inputs), rtol=1e-15, atol=0)
        ours, peer = (best_seconds(partial(f, *inputs), 30) for f in (contextual.g, with_numpy))
        yield [name, 1e3 * peer, 1e3 * ours, peer / ours]


if __name__ == "__main__":
    print_table(["Call, with d = 8", *(f"n = {n}, s" for n in NODES), "Growth"], growing())
    print_table(["1e6 values of G", "numpy, ms", "sbm_limits, ms", "Ratio"], broadcasts())
    header = ["Workload", "Command: load, s", "solve, s", "Python: whole call, s", "Over solve"]
    print_table(header, map(inference, WORKLOADS))
