"""Writes part of a sample in another format, for commands.py. Run: formats.py FOLDER NAME"""

import gzip
import json
import sys
from pathlib import Path

import numpy as np

GRAPHML = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph edgedefault="undirected">'

# The head, a node, an edge and the tail.
TEXTS = {
    "graph.gml": ("graph [\n", " node [ id {} ]\n", " edge [ source {} target {} ]\n", "]\n"),
    "graph.graphml": (
        GRAPHML,
        '<node id="{}"/>\n',
        '<edge source="{}" target="{}"/>\n',
        "</graph></graphml>\n",
    ),
    "graph.mtx": (
        "%%MatrixMarket matrix coordinate pattern general\n{n} {n} {m}\n",
        "",
        "{} {}\n",
        "",
    ),
    "named.csv": ("source,target,weight\n", "", "user {},user {},0.5\n", ""),
}


def convert(folder: Path, name: str) -> None:
    """Write the file of this name into the folder."""
    target, source = folder / name, folder / "edges.txt"
    if name == "features.csv":
        np.savetxt(target, np.load(folder / "features.npy"), "%.8g", ",")
    elif name == "edges.gz":
        target.write_bytes(gzip.compress(source.read_bytes(), 1))
    elif name == "edges.npy":
        np.save(target, np.loadtxt(source, dtype=int))
    else:
        n = json.loads((folder / "model.json").read_text())["nodes"]
        first, second = (np.loadtxt(source, dtype=int).T + 1).tolist()
        head, node, edge, tail = TEXTS[name]
        parts = [*map(node.format, range(1, n + 1)), *map(edge.format, first, second), tail]
        target.write_text(head.format(n=n, m=len(first)) + "".join(parts))


if __name__ == "__main__":
    convert(Path(sys.argv[1]), sys.argv[2])
