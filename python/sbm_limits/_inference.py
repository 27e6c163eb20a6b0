"""Estimating the groups of a graph."""

import os
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._graphs import Names, attribute_of, classes_of, edges_of, is_keyed, node_axis, rows_of
from ._records import Record, flags, loads


class Inference(Record):
    """The result of `infer`: the fields of the command's JSON, and three more for the nodes.

    Row i of `marginals`, and `labels[i]`, belong to the node `names[i]`.
    """

    names: Names
    marginals: NDArray[np.float64]
    labels: NDArray[np.int64]
    converged: bool
    sweeps: int
    groups: int
    free_energy: float
    model: Record
    notes: list[str]

    def __repr__(self) -> str:
        shown = ["nodes", "edges", "groups", "converged", "sweeps", "accuracy"]
        return f"Inference({', '.join(f'{key}={self[key]}' for key in shown if key in self)})"


def _is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def infer(
    graph: Any,
    *,
    features: Any = None,
    side: Any = None,
    revealed: Any = None,
    truth: Any = None,
    truth_attribute: str | None = None,
    feature_rows: str | None = None,
    nodes: int | None = None,
    largest_component: bool = False,
    linearised: bool = False,
    **options: Any,
) -> Inference:
    """Estimates the groups by belief propagation, or by AMP-BP if there are `features`.

    `graph` is a path, a NetworkX or igraph graph, a sparse or dense adjacency matrix, or an array
    of edges, m x 2 or 2 x m. `features` and `side` are matrices in the order of the nodes; a
    contiguous float32 or float64 one is read in place. `revealed` and `truth` are mappings from
    node to label, or sequences in which None, NaN or a mask hides a label. If `graph` is a path,
    any of these may be one too.

    `options` are the flags of `sbm-limits infer`, such as `groups`, `weights`, `degree`, `lam`,
    `mu`, `r`, `affinity`, `tolerance`, `restarts`, `threads` and `seed`. Parameters that are not
    given are learned. A run that does not converge is returned, marked, with a RuntimeWarning.

    >>> from sbm_limits import sample
    >>> draw = sample.block(nodes=2000, groups=2, degree=10, lam=2.5, seed=1)
    >>> result = infer(draw.edges, truth=draw.labels)
    >>> result.groups, result.converged, result.accuracy > 0.95
    (2, True, True)
    """
    given = {"features": features, "side": side, "revealed": revealed, "truth": truth}
    files = {name: value for name, value in given.items() if _is_path(value)}
    held = {name: x for name, x in given.items() if x is not None and name not in files}
    if truth is not None and truth_attribute is not None:
        raise ValueError("give truth or truth_attribute, not both")
    ordered = [len(held[x]) for x in ("truth", "revealed") if x in held and not is_keyed(held[x])]
    size = nodes if nodes is not None else next(iter(ordered), None)

    orientations = {"features": feature_rows, "side": "nodes"}

    def matrix_size(least: int) -> int | None:
        for name, rows in orientations.items():
            shape: tuple[int, ...] = np.shape(held.get(name, 0))
            if shape:
                return shape[node_axis(shape, rows, least, more=True)]
        return None

    names: Names
    if _is_path(graph):
        files["truth_attribute"] = truth_attribute
        files["feature_rows"] = feature_rows if "features" in files else None
        data, names = _native.Data.read([*flags(files), "--", os.fsdecode(graph)], size)
    elif files:
        raise ValueError(f"{', '.join(files)} can be a path only if the graph is one")
    else:
        edges = edges_of(graph, matrix_size if size is None else lambda _: size)
        data, names = _native.Data(len(edges.names), edges.pairs, edges.weighted), edges.names
        if truth_attribute is not None:
            held["truth"] = attribute_of(graph, truth_attribute)

    matrices = [
        rows_of(held[x], len(names), rows) if x in held else None
        for x, rows in orientations.items()
    ]
    classes = [classes_of(held[x], names, x) if x in held else None for x in ("revealed", "truth")]
    switches = {"largest_component": largest_component, "linearised": linearised}
    settings = flags({**options, "nodes": nodes}, **switches)
    summary, arrays = data.infer(settings, matrices, classes)
    if (kept := arrays.pop("kept")) is not None:
        names = [names[node] for node in kept.tolist()]
    result = Inference(loads(summary), names=names, **arrays)
    if not result.converged:
        warnings.warn("not converged; try restarts or max_sweeps", RuntimeWarning, stacklevel=2)
    return result
