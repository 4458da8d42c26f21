"""A pandas frame gives what its file gives."""

from pathlib import Path

import pytest

import reportgen

pd = pytest.importorskip("pandas")
DATA = Path(__file__).parents[3] / "data"
NETWORK, KNOWN = DATA / "simulated_network.tsv", DATA / "simulated_complexes.tsv"


def frame(path):
    return pd.read_csv(path, sep="\t", comment="#")


def test_frames_are_ranked_and_exported_as_their_files_are():
    expected = reportgen.rank(NETWORK, known=KNOWN, top=20)
    assert reportgen.rank(frame(NETWORK)[::-1], known=frame(KNOWN), top=20) == expected
    rows = pd.DataFrame(expected.records())
    novel = reportgen.export(rows[rows.status == "novel"], "gmt")
    assert novel.written and novel == reportgen.export(expected.where(status="novel"), "gmt")


def test_proteins_may_be_the_index_and_frames_may_be_several():
    edges = frame(NETWORK)
    assert reportgen.rank(edges.set_index(list(edges.columns[:2])), top=5) == reportgen.rank(NETWORK, top=5)
    assert "weights_2" in reportgen.rank([edges, edges[::2]], top=1).columns


@pytest.mark.parametrize("options", [{"network": [("A", "B")]}, {"network": NETWORK, "known": [{"A", "B"}]}])
def test_other_objects_are_refused(options):
    with pytest.raises(reportgen.InputError, match="Give the path"):
        reportgen.rank(**options)
