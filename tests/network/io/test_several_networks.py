"""Several networks on one numbering of proteins, with options for each."""

from argparse import ArgumentParser

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from study_forms import save
from study_oracles import named_edges

from reportgen.cli import network_options
from reportgen.core.errors import InputError
from reportgen.experiments.network_inputs import NetworkSettings, read
from reportgen.network.graph import Network, overlay
from reportgen.network.io.matching import load
from reportgen.spec.schema import Source

pair = st.tuples(st.sampled_from("ABC"), st.sampled_from("DEFG"))


@given(st.lists(st.dictionaries(pair, st.integers(1, 4), min_size=1), min_size=2, max_size=4))
def test_the_union_has_each_layer_and_their_mean_rank(files):
    networks = [Network.from_pairs(*zip(*edges), list(edges.values())) for edges in files]
    union, layers = overlay(networks, list("wxyz"))
    expected = {}
    for edges, layer in zip(files, layers):
        assert named_edges(union.reweighted(layer.weights)) == edges
        assert set(np.array(union.proteins)[layer.covered]) == {name for ends in edges for name in ends}
        for ends, weight in edges.items():
            rank = np.mean([i for i, other in enumerate(sorted(edges.values()), 1) if other == weight])
            expected[ends] = expected.get(ends, 0) + rank / len(edges) / len(files)
    assert named_edges(union) == pytest.approx(expected)


@pytest.fixture
def files(tmp_path):
    contents = {
        "genes.tsv": "ONE TWO 0.9\nTWO SIX 0.2\n",
        "groups.csv": "bait,prey,x,y\nONE,AAA;TWO,1,900\nONE,TEN,1,100\n",
        "ids.tsv": "E1 E2\nE2 E7\nE22 E6\n",
        "names.tsv": "E1 ONE\nE2 TWO\nE6 SIX\nE7 SEVEN\n",
        "known.txt": "ONE TWO SEVEN\n",
    }
    return [save(tmp_path, content, name) for name, content in contents.items()]


def layers_of(found):
    return [named_edges(found.network.reweighted(layer.weights)) for layer in found.layers]


EXPECTED = [
    {("ONE", "TWO"): 0.9, ("SIX", "TWO"): 0.2},
    {("ONE", "TWO"): 900},
    {("ONE", "TWO"): 1, ("E7", "TWO"): 1, ("E22", "SIX"): 1},
]


def test_ids_are_matched_through_names_and_groups(files):
    *networks, names, known = files
    options = {"columns": {"groups.csv": ["bait", "prey", "y"]}, "min_weight": {"groups.csv": 700}}
    with pytest.raises(InputError, match="ids.tsv: only 0 of its 5 .*'E1'.*--names"):
        load(networks, **options)
    found = load(networks, known, names=names, **options)
    assert layers_of(found) == EXPECTED
    assert [found.labels[i] for i in found.complexes[0]] == ["SEVEN", "ONE", "TWO"]
    assert found.find("AAA") == found.find("E2") == found.ids.index("TWO")


def test_the_command_line_and_a_spec_give_options_by_file(files):
    parser = ArgumentParser()
    network_options.add(parser)
    words = (
        "--columns groups.csv=bait,prey,y --min-weight 0.1 --min-weight groups.csv=700 --header ids.tsv=no"
    )
    args = parser.parse_args([*words.split(), "--names", str(files[3])])
    assert layers_of(load(files[:3], **network_options.keywords(args))) == EXPECTED

    *networks, names, _ = (Source(path.name, path) for path in files)
    keys = {"columns": ("groups.csv=bait,prey,y",), "min_weight": ("groups.csv=700",)}
    found, inputs = read(NetworkSettings(network=tuple(networks), names=names, **keys))
    assert layers_of(found) == EXPECTED
    assert [(one.role, one.name) for one in inputs[1:]] == [
        ("network", "groups.csv"),
        ("network", "ids.tsv"),
        ("names", "names.tsv"),
    ]
    assert len({one.sha256 for one in inputs}) == 4


def test_wrong_calls(files):
    with pytest.raises(InputError, match="given twice"):
        load([files[0], files[0]])
    with pytest.raises(InputError, match="no network is called 'gene.tsv'. Did you mean 'genes.tsv'"):
        load(files[:2], min_weight={"gene.tsv": 1})


def test_bioplex_hein_and_huri_with_corum(shared):
    human = shared / "data/human"
    networks = [
        human / name for name in ("bioplex3_293T_symbols.csv.gz", "hein2015.csv.gz", "huri_table9.tsv.gz")
    ]
    found = load(networks, human / "corum_allComplexes.txt.gz", names=human / "huri_names_table2.tsv.gz")
    assert all(layer.covered[found.find("CDK4")] for layer in found.layers)
    assert all(
        layer.weights[found.network.find(found.find("CDK4"), found.find("CDKN2C"))]
        for layer in found.layers[::2]
    )
    assert found.reports["network 3"].counts["proteins also in another network"] > 6_000
