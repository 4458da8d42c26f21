"""Inputs shared by the tests of ranking."""

import numpy as np
from hypothesis import strategies as st

from reportgen.network.graph import Network


def network_of(edges):
    """From (name, name, weight) rows."""
    return Network.from_pairs(*zip(*edges))


@st.composite
def small_networks(draw):
    """Few distinct weights, so that ties are common."""
    protein = st.sampled_from("ABCDEFGHIJKLMNOP")
    edge = st.tuples(protein, protein, st.sampled_from([0.3, 1.0, 2.0, 2.5, 7.0]))
    return network_of([("A", "B", 1.0), ("B", "C", 2.0), *draw(st.lists(edge, max_size=70))])


def dense(network, values):
    matrix = np.zeros((len(network.proteins),) * 2)
    i, j = network.edges.T
    matrix[i, j] = matrix[j, i] = values
    return matrix


def write_edges(path, edges):
    path.write_text("".join("\t".join(map(str, edge)) + "\n" for edge in edges))
    return path


def edges_of(network):
    names = network.proteins
    return [(names[i], names[j], w) for (i, j), w in zip(network.edges.tolist(), network.weights.tolist())]


lists_of_sets = st.lists(st.sets(st.integers(0, 11), min_size=2, max_size=7), max_size=9)
