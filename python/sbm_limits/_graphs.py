"""Graphs, labels and features from Python's libraries, as the arrays that Rust takes.

None of those libraries is imported: an object is recognised by its methods.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

Names = Sequence[Hashable]

SPARSE_IDS = 1_000_000
"""An edge array holds names, not indices, if it would leave this many more nodes than ends."""


@dataclass
class Edges:
    """The nodes of a graph, and its edges as they were given, by the places of their ends."""

    names: Names
    pairs: NDArray[np.uint32]
    weighted: int = 0


def edges_of(graph: Any, size: Callable[[int], int | None]) -> Edges:
    """Reads a graph. For an array of indices below n, `size(n)` gives the number of nodes, if known."""
    if hasattr(graph, "nbunch_iter"):
        place = {name: at for at, name in enumerate(graph)}
        ends: list[int] = []
        weighted = 0
        for first, second, data in graph.edges(data=True):
            ends += place[first], place[second]
            weighted += "weight" in data
        return Edges(list(place), np.array(ends, np.uint32).reshape(-1, 2), weighted)
    if hasattr(graph, "get_edgelist"):
        names = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())
        pairs = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.uint32).reshape(-1, 2)
        return Edges(names, pairs, graph.ecount() if graph.is_weighted() else 0)
    if hasattr(graph, "tocoo"):
        entries = graph.tocoo()
        return _of_adjacency(entries.shape, entries.row, entries.col, entries.data)
    array = np.asarray(graph)
    if array.size == 0 and array.ndim == 1:
        array = array.reshape(0, 2)
    if array.ndim != 2:
        raise ValueError(
            "graph must be a path, a NetworkX or igraph graph, a matrix or an array of edges, "
            f"got {type(graph).__name__} of shape {array.shape}"
        )
    if 2 in array.shape:
        return _of_pairs(array if array.shape[1] == 2 else array.T, size)
    rows, columns = np.nonzero(array)
    return _of_adjacency(array.shape, rows, columns, array[rows, columns])


def _of_adjacency(shape: Any, rows: Any, columns: Any, values: Any) -> Edges:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"edges must be m x 2 or 2 x m, and a matrix square, got shape {shape}")
    if not np.isfinite(values).all():
        raise ValueError("the entries of an adjacency matrix must be finite")
    stored = values != 0
    pairs = np.stack([rows[stored], columns[stored]], axis=1).astype(np.uint32)
    return Edges(range(shape[0]), pairs, int(np.count_nonzero(values[stored] != 1)))


def _of_pairs(pairs: NDArray[Any], size: Callable[[int], int | None]) -> Edges:
    if pairs.dtype.kind == "f":
        whole = (pairs == np.rint(pairs)) & (abs(pairs) < 2**53)
        if not whole.all():
            raise ValueError(f"an id must be a name or a whole number, got {pairs[~whole][0]}")
        pairs = pairs.astype(np.int64)
    if pairs.dtype.kind in "iu" and pairs.min(initial=0) >= 0:
        least = int(pairs.max(initial=0)) + 1
        nodes = size(least) or 0
        if least <= nodes < 2**32:
            return Edges(range(nodes), np.ascontiguousarray(pairs, dtype=np.uint32))
        if least <= pairs.size + SPARSE_IDS:
            return Edges(range(least), np.ascontiguousarray(pairs, dtype=np.uint32))
    names, places = _distinct(pairs.ravel())
    if (places < 0).any():
        raise ValueError(f"an id is missing from edge {np.argmax(places < 0) // 2}")
    return Edges(names, places.astype(np.uint32).reshape(-1, 2))


def _is_missing(value: Any) -> bool:
    # Prints as NaN, or as the missing value of pandas, which cannot be compared.
    return value is None or (not isinstance(value, str | int) and str(value) in ("nan", "<NA>"))


def _distinct(values: NDArray[Any]) -> tuple[list[Any], NDArray[np.int64]]:
    """The distinct values, and the place of each among them. None and NaN have the place -1."""
    if values.dtype.kind in "biuU":
        distinct, places = np.unique(values, return_inverse=True)
        return distinct.tolist(), places.astype(np.int64)
    seen: dict[Any, int] = {}
    found = (-1 if _is_missing(x) else seen.setdefault(x, len(seen)) for x in values.tolist())
    places = np.fromiter(found, np.int64, len(values))
    return list(seen), places


def attribute_of(graph: Any, key: str) -> list[Any]:
    """A node attribute of a NetworkX or igraph graph."""
    if hasattr(graph, "nbunch_iter"):
        values = [value for _, value in graph.nodes(data=key)]
    else:
        values = graph.vs[key] if hasattr(graph, "vs") and key in graph.vs.attributes() else []
    if all(value is None for value in values):
        raise ValueError(f"no node has the attribute {key!r}")
    return values


def is_keyed(labels: Any) -> bool:
    """Whether labels come by name, as in a dictionary or a pandas Series, and not in order."""
    return isinstance(labels, Mapping) or hasattr(labels, "to_dict")


def classes_of(labels: Any, names: Names, what: str) -> tuple[list[str], NDArray[np.int64]]:
    """The names of the classes, and each node's place among them, which is -1 if it has none."""
    if is_keyed(labels):
        known = dict(labels.items())
        if strangers := known.keys() - set(names):
            raise ValueError(f"{what} has a label for {strangers.pop()!r}, which is not a node")
        labels = [known.get(name) for name in names]
    array = np.asarray(labels, dtype=None if hasattr(labels, "dtype") else object)
    if array.ndim != 1:
        raise ValueError(f"{what} must have one label a node, got shape {array.shape}")
    shown = ~np.ma.getmaskarray(labels) if np.ma.isMaskedArray(labels) else slice(None)
    places = np.full(len(array), -1, np.int64)
    classes, places[shown] = _distinct(array[shown])
    whole = [int(x) if isinstance(x, float) and x.is_integer() else x for x in classes]
    return [str(x) for x in whole], places


def node_axis(shape: tuple[int, ...], rows: str | None, nodes: int, more: bool = False) -> int:
    """The axis of a matrix that runs over the nodes, of which there may be `more` than are known."""
    if rows not in (None, "nodes", "features"):
        raise ValueError(f"feature_rows must be 'nodes' or 'features', got {rows!r}")
    if len(shape) != 2:
        return 0
    axis = _native.node_axis(shape, nodes, more) if rows is None else int(rows == "features")
    if axis is None:
        raise ValueError(
            f"either side of {shape[0]} x {shape[1]} fits the nodes; "
            "give feature_rows='nodes' or feature_rows='features'"
        )
    return axis


def rows_of(matrix: Any, nodes: int, orientation: str | None) -> NDArray[Any]:
    """The matrix in C order with one row a node. If it is that already, it is not copied."""
    array = np.asarray(matrix.toarray() if hasattr(matrix, "tocoo") else matrix)
    if array.ndim == 1:
        array = array[:, np.newaxis]
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise ValueError(
            f"features must be a real matrix, got {array.dtype} of shape {array.shape}"
        )
    if node_axis(array.shape, orientation, nodes) == 1:
        array = array.T
    return np.require(array, np.float32 if array.dtype == np.float32 else np.float64, ["C", "A"])
