"""Sampling and inference through Python, on each kind of graph."""

import json
import pickle
import subprocess
import sys
import tracemalloc

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sbm_limits import infer, sample

MODEL = {"groups": 2, "degree": 3, "lam": 1.5}
CONTEXT = {"degree": 5, "lam": 0.9, "mu": 3}
DRAW = sample.block(nodes=500, seed=3, revealed=0.1, **MODEL)
BASE = infer(DRAW.edges, truth=DRAW.labels, **MODEL)


def command(*arguments):
    line = [sys.executable, "-m", "sbm_limits", *map(str, arguments), "--json"]
    return json.loads(subprocess.check_output(line))


def networkx_graph(kind=nx.Graph):
    graph = kind()
    graph.add_nodes_from((f"n{i}", {"club": "ab"[x]}) for i, x in enumerate(DRAW.labels))
    graph.add_edges_from((f"n{i}", f"n{j}") for i, j in DRAW.edges)
    return graph


def adjacency():
    return nx.to_scipy_sparse_array(networkx_graph())


@pytest.mark.parametrize(
    "graph",
    [
        lambda: DRAW.edges.T,
        lambda: DRAW.edges.astype(float),
        lambda: np.vstack([DRAW.edges, DRAW.edges[:, ::-1], [[7, 7]]]).tolist(),
        lambda: pd.DataFrame(DRAW.edges),
        networkx_graph,
        lambda: networkx_graph(nx.MultiDiGraph),
        lambda: igraph.Graph(500, DRAW.edges),
        adjacency,
        lambda: scipy.sparse.triu(adjacency()).tocsc(),
        lambda: adjacency().toarray(),
    ],
)
def test_every_kind_of_graph_gives_the_same_result(graph):
    result = infer(graph(), truth=DRAW.labels, **MODEL)
    assert BASE.accuracy > 0.8 and BASE.input.isolated_nodes > 0
    assert result.checksum == BASE.checksum and np.array_equal(result.marginals, BASE.marginals)


def test_python_and_the_command_agree(tmp_path):
    flags = ["--groups=2", "--degree=3", "--lambda=1.5"]
    command("sample", "block", "--nodes=500", "--seed=3", *flags, "--out", tmp_path)
    edges, labels = tmp_path / "edges.txt", tmp_path / "labels.txt"
    assert np.array_equal(np.loadtxt(edges, int), DRAW.edges)
    printed = command("infer", edges, "--truth", labels, *flags)
    for truth in (labels, DRAW.labels):
        result = infer(edges, truth=truth, **MODEL)
        assert np.array_equal(result.marginals, BASE.marginals)
        assert all(result[key] == printed[key] for key in printed.keys() - {"seconds", "notes"})


def test_names_are_kept():
    graph = networkx_graph()
    result = infer(graph, truth_attribute="club", largest_component=True, **MODEL)
    assert set(result.names) == max(nx.connected_components(graph), key=len)
    clubs = [graph.nodes[name]["club"] for name in result.names]
    assert np.mean(np.array(result.matching)[result.labels] == clubs) == result.accuracy
    assert infer(igraph.Graph.TupleList(graph.edges), **MODEL).names[0].startswith("n")
    assert infer([(10**12, 5), (5, 7)], groups=2, affinity=[[2, 1], [1, 2]]).names == [5, 7, 10**12]
    assert infer([("b", "a"), ("a", "c")], affinity="2,1;1,2").names == ["a", "b", "c"]


def test_every_way_of_hiding_a_label_gives_the_same_result():
    shown = {i: int(DRAW.labels[i]) for i in np.flatnonzero(~DRAW.revealed.mask)}
    as_floats = DRAW.revealed.astype(float).filled(np.nan)
    forms = [DRAW.revealed, shown, pd.Series(shown), DRAW.revealed.tolist(), as_floats]
    results = [infer(DRAW.edges, nodes=500, revealed=form, **MODEL) for form in forms]
    assert len({result.checksum for result in results}) == 1
    assert all(results[0].marginals[i, 1 - label] == 0 for i, label in shown.items())


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_features_are_read_in_place_either_way_round(dtype):
    draw = sample.contextual(nodes=2000, dimension=500, seed=1, **CONTEXT)
    features = draw.features.astype(dtype)
    tracemalloc.start()
    results = [
        infer(draw.edges, features=x, truth=draw.labels, **CONTEXT) for x in (features, features.T)
    ]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < features.nbytes / 4
    results.append(infer(draw.edges, features=features.T.copy(), truth=draw.labels, **CONTEXT))
    assert all(np.array_equal(result.marginals, results[0].marginals) for result in results)
    assert results[0].converged and results[0].accuracy > 0.75


def test_results_pickle():
    for record in (BASE, DRAW):
        copy = pickle.loads(pickle.dumps(record))
        assert type(copy) is type(record) and copy.model == record.model
        assert np.array_equal(copy.labels, record.labels)


def test_a_run_that_does_not_converge_says_so():
    with pytest.warns(RuntimeWarning, match="not converged"):
        assert not infer(DRAW.edges, max_sweeps=2, **MODEL).converged


@pytest.mark.parametrize(
    "graph, keywords, message",
    [
        ("missing.txt", {}, "missing.txt"),
        (np.ones((4, 3)), {}, "m x 2"),
        ([[0, 0.5]], {}, "whole number"),
        ([[0, None]], {}, "missing"),
        (None, {}, "graph must be"),
        (DRAW.edges, {"grops": 2}, "grops"),
        (DRAW.edges, {"tolerance": -1}, "tolerance must"),
        (DRAW.edges, {"threads": 0}, "threads must"),
        (DRAW.edges, {"truth": [0, 1]}, "true labels"),
        (DRAW.edges, {"revealed": {"x": 0}}, "not a node"),
        (DRAW.edges, {"revealed": DRAW.revealed.filled(-1)}, "-1 may be"),
        (DRAW.edges, {"features": np.ones((500, 500))}, "feature_rows"),
        (DRAW.edges, {"features": np.ones((600, 700))}, "either side of 600 x 700"),
        (DRAW.edges, {"features": np.full((500, 3), np.nan)}, "finite"),
    ],
)
def test_bad_input_is_a_value_error(graph, keywords, message):
    with pytest.raises(ValueError, match=message):
        infer(graph, **keywords)
