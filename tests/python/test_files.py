"""What NetworkX, igraph, SciPy, NumPy and pandas write is read as it was meant, or refused."""

import json
import os
import subprocess

import igraph as ig
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io

NODES = 30
RANDOM = np.random.default_rng(1)
# The edges come in no order, so NetworkX meets the nodes in no order either.
EDGES = RANDOM.permutation(list(nx.planted_partition_graph(2, 15, 0.5, 0.1, seed=1).edges))
WEIGHTS = RANDOM.uniform(0.5, 2, len(EDGES))
LABELS = np.arange(NODES) // 15
FEATURES = RANDOM.integers(-99, 99, (NODES, 4)) / 8
FRAME = pd.DataFrame(EDGES, columns=["source", "target"])
GRAPH = nx.Graph(EDGES.tolist())
WEIGHTED = nx.from_pandas_edgelist(FRAME.assign(weight=WEIGHTS, kind="a b"), edge_attr=True)
IGRAPH = ig.Graph(EDGES.tolist(), edge_attrs={"weight": WEIGHTS.tolist()})
MATRIX = nx.to_scipy_sparse_array(WEIGHTED, nodelist=range(NODES))
SPREADSHEET = {"sep": ";", "decimal": ",", "encoding": "utf-8-sig", "lineterminator": "\r\n"}

GRAPHS = {
    "nx.txt": lambda path: nx.write_edgelist(GRAPH, path),
    "nx-attributes.txt": lambda path: nx.write_edgelist(WEIGHTED, path),
    "nx-weighted.txt.gz": lambda path: nx.write_weighted_edgelist(WEIGHTED, path),
    "nx-directed.csv": lambda path: nx.write_edgelist(GRAPH.to_directed(), path, "#", ",", False),
    "nx.gml": lambda path: nx.write_gml(WEIGHTED, path),
    "nx.graphml": lambda path: nx.write_graphml(WEIGHTED, path),
    "igraph.txt": IGRAPH.write_edgelist,
    "igraph.ncol": lambda path: IGRAPH.write_ncol(path, names=None),
    "igraph.gml": IGRAPH.write_gml,
    "igraph.graphml": IGRAPH.write_graphml,
    "igraph.graphmlz": IGRAPH.write_graphmlz,
    "scipy.mtx": lambda path: scipy.io.mmwrite(path, MATRIX, symmetry="general"),
    "pattern.mtx": lambda path: scipy.io.mmwrite(path, MATRIX, "", "pattern", None, "symmetric"),
    "numpy.txt": lambda path: np.savetxt(path, EDGES),
    "numpy.csv": lambda path: np.savetxt(path, EDGES + 1, "%d", ",", header="u,v"),
    "numpy.npy": lambda path: np.save(path, EDGES),
    "transposed.npy": lambda path: np.save(path, EDGES.T.astype(">u2")),
    "edge-index.npy": lambda path: np.save(path, np.ascontiguousarray(EDGES.T, np.int32)),
    "pandas.csv": FRAME.to_csv,
    "untitled.csv": pd.DataFrame(EDGES).to_csv,
    "other-titles.csv": FRAME.set_axis(["a", "b"], axis=1).to_csv,
    "floats.csv.gz": lambda path: FRAME.astype(float).to_csv(path, index=False),
    "untitled-floats.csv": lambda path: pd.DataFrame(EDGES * 1.0).to_csv(path, index=False),
    "filtered.csv": FRAME.sample(frac=1, random_state=1).to_csv,
    "spreadsheet.csv": lambda path: FRAME.assign(w=WEIGHTS).to_csv(path, **SPREADSHEET),
    "unicode.txt": lambda path: FRAME.to_csv(path, sep="\t", index=False, encoding="utf-16"),
    "names.csv": lambda path: FRAME.map("Lee, {}".format).to_csv(path, index=False),
}
NOT_READ = {
    "nx.adjlist": lambda path: nx.write_adjlist(GRAPH, path),
    "nx.multiline": lambda path: nx.write_multiline_adjlist(GRAPH, path),
    "nx.gexf": lambda path: nx.write_gexf(GRAPH, path),
    "nx.net": lambda path: nx.write_pajek(GRAPH, path),
    "nx.g6": lambda path: nx.write_graph6(GRAPH, path),
    "nx.s6": lambda path: nx.write_sparse6(GRAPH, path),
    "nx-tuples.txt": lambda path: nx.write_edgelist(nx.grid_2d_graph(5, 6), path),
    "nx-spaces.txt": lambda path: nx.write_edgelist(nx.relabel_nodes(GRAPH, "n {}".format), path),
    "igraph.dot": IGRAPH.write_dot,
    "igraph.lgl": lambda path: IGRAPH.write_lgl(path, names=None),
    "igraph.lgl2": lambda path: IGRAPH.write_lgl(path, names=None, weights=None),
    "igraph.leda": lambda path: IGRAPH.write_leda(path, names=None),
    "igraph.dimacs": lambda path: IGRAPH.write_dimacs(path, 0, 1, "weight"),
    "igraph.adjacency": IGRAPH.write_adjacency,
    "igraph.pickle": IGRAPH.write_pickle,
    "dense.mtx": lambda path: scipy.io.mmwrite(path, MATRIX.toarray()),
    "sparse.npz": lambda path: scipy.sparse.save_npz(path, MATRIX),
    "dense.npy": lambda path: np.save(path, MATRIX.toarray()),
    "dense.txt": lambda path: np.savetxt(path, MATRIX.toarray()),
    "two-rows.txt": lambda path: np.savetxt(path, EDGES.T, "%d"),
    "objects.npy": lambda path: np.save(path, EDGES.astype(object)),
    "dense.csv": nx.to_pandas_adjacency(GRAPH).to_csv,
    "bare-index.csv": lambda path: FRAME.to_csv(path, header=False),
}
SERIES = pd.Series(LABELS)
TRUTHS = {
    "numpy.txt": lambda path: np.savetxt(path, LABELS),
    "pairs.txt": lambda path: np.savetxt(path, np.c_[np.arange(NODES), LABELS]),
    "numpy.npy": lambda path: np.save(path, LABELS),
    "booleans.npy": lambda path: np.save(path, LABELS == 1),
    "series.csv": SERIES[::-1].to_csv,
    "titled.csv": lambda path: SERIES.rename("y").to_csv(path, index=False),
    "frame.csv": pd.DataFrame({"node": range(NODES), "community": LABELS})[::-1].to_csv,
    "spreadsheet.csv": lambda path: SERIES.astype(float).to_csv(path, **SPREADSHEET),
}
TABLE = pd.DataFrame(FEATURES)
MATRICES = {
    "fortran.npy": lambda path: np.save(path, np.asfortranarray(FEATURES)),
    "transposed.npy": lambda path: np.save(path, FEATURES.T),
    "columns.npy": lambda path: np.save(path, np.ascontiguousarray(FEATURES.T)),
    "big-endian.npy": lambda path: np.save(path, FEATURES.astype(">f8")),
    "numpy.txt": lambda path: np.savetxt(path, FEATURES),
    "columns.csv.gz": lambda path: np.savetxt(path, FEATURES.T, delimiter=","),
    "pandas.csv": TABLE.to_csv,
    "shuffled.csv": TABLE[::-1].to_csv,
    "no-index.csv": lambda path: TABLE.to_csv(path, index=False),
    "no-header.csv": lambda path: TABLE.to_csv(path, header=False),
    "spreadsheet.csv": lambda path: TABLE.add_prefix("x").to_csv(path, **SPREADSHEET),
}


def infer(*arguments):
    command = [os.environ["SBM_LIMITS_BINARY"], "infer", "--json", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def result(*arguments):
    run = infer(*arguments)
    assert run.returncode in (0, 3), run.stderr
    return json.loads(run.stdout)


@pytest.fixture(autouse=True)
def plain_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("edges", EDGES, "%d")
    np.savetxt("labels", LABELS, "%d")
    np.save("features.npy", FEATURES)


@pytest.mark.parametrize("name", GRAPHS)
def test_a_graph_is_read(name):
    GRAPHS[name](name)
    found = result(name)
    assert (found["nodes"], found["edges"]) == (NODES, len(EDGES))
    assert found["checksum"] == result("edges")["checksum"]


@pytest.mark.parametrize("name", NOT_READ)
def test_another_format_is_refused(name):
    NOT_READ[name](name)
    run = infer(name)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert name in run.stderr


@pytest.mark.parametrize(
    "flag, plain, name, write",
    [("--truth", "labels", *pair) for pair in TRUTHS.items()]
    + [("--features", "features.npy", *pair) for pair in MATRICES.items()],
)
def test_a_file_about_the_nodes_is_read(flag, plain, name, write):
    write(name)
    assert result("edges", flag, name)["checksum"] == result("edges", flag, plain)["checksum"]


@pytest.mark.parametrize("dtype", ["<f4", ">f4", "i1", "i2", "i4", "i8"])
def test_the_width_of_features_changes_nothing(dtype):
    np.save("features.npy", FEATURES * 8)
    np.save("other.npy", (FEATURES * 8).astype(dtype))
    model = ["edges", "--lambda", "1", "--mu", "1", "--features"]
    expected = result(*model, "features.npy")["free_energy"]
    assert result(*model, "other.npy")["free_energy"] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml])
def test_an_attribute_is_the_truth(write):
    graph = GRAPH.copy()
    nx.set_node_attributes(graph, dict(enumerate(LABELS.tolist())), "side")
    write(graph, "graph")
    expected = result("edges", "--truth", "labels")["checksum"]
    assert result("graph", "--truth-attribute", "side")["checksum"] == expected


def test_numpy_and_pandas_read_what_is_written():
    model = "--nodes 200 --dimension 7 --degree 9 --lambda 2 --mu 5 --out draw"
    subprocess.check_call([os.environ["SBM_LIMITS_BINARY"], "sample", "contextual", *model.split()])
    features, labels = np.load("draw/features.npy"), np.loadtxt("draw/labels.txt", int)[:, 1]
    assert features.shape == (200, 7) and features.var() == pytest.approx(1 / 7, rel=0.2)
    found = result("draw/edges.txt", "--truth", "draw/labels.txt", "--out", "out.csv")
    agreement = np.mean(pd.read_csv("out.csv", index_col="id").group == labels)
    assert max(agreement, 1 - agreement) == pytest.approx(found["accuracy"])
