import shutil
import subprocess
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reportgen.structure import alignment
from reportgen.structure.families import family_of_each, long_chains
from reportgen.structure.io.readers import read_structure
from reportgen.structure.parameters import LETTERS


def random_sequence(rng, length):
    """Roughly of the composition of proteins, for which the scores are made."""
    return "".join(rng.choice(list(LETTERS + "AAADDEEFGGGIIKKLLLLNPQRRSSSTTVV"), length))


def mutated(rng, sequence, identity):
    """Residues are replaced as BLOSUM62 favours, and a few are lost or gained."""
    odds = 2 ** (alignment.SCORES[:20, :20] / 2) * (1 - np.eye(20))
    letters = [
        letter if rng.random() < identity else rng.choice(list(LETTERS), p=odds[k] / odds[k].sum())
        for letter, k in zip(sequence, alignment.encoded(sequence))
    ]
    for start in rng.integers(len(letters), size=len(letters) // 40):
        letters[start : start + 3] = random_sequence(rng, rng.integers(7))
    return "".join(letters)


def aligned(first, second):
    found = alignment.align(alignment.encoded(first)[:, None], alignment.encoded(second)[:, None])
    return tuple(int(column[0]) for column in found)


@given(st.integers(0, 10**6))
def test_alignments_equal_biotites(seed):
    peer, sequence = pytest.importorskip("biotite.sequence.align"), pytest.importorskip("biotite.sequence")
    rng = np.random.default_rng(seed)
    first = random_sequence(rng, rng.integers(30, 90))
    second = random_sequence(rng, 9) + mutated(rng, first, rng.uniform(0.2, 0.9))[rng.integers(15) :]
    best = peer.align_optimal(
        *map(sequence.ProteinSequence, (first, second)),
        peer.SubstitutionMatrix.std_protein_matrix(),
        (-alignment.GAP_OPEN, -alignment.GAP_EXTEND),
        local=True,
    )
    score, identical, columns = aligned(first, second)
    padded = (np.append(alignment.encoded(s), [alignment.END] * 4)[:, None] for s in (first, second))
    assert score == best[0].score == alignment.scores(*padded)[0]
    # Of equally good alignments ours is the most identical, and may take in an end that scores zero.
    for one in best:
        codes = peer.get_codes(one)
        assert (identical, columns) >= (np.sum(codes[0] == codes[1]), codes.shape[1])


def test_an_alignment_counts_its_identical_columns_and_its_gaps():
    assert aligned("PPWCHWYDDDWHCYWPP", "GGWCHWFWHCYWGG")[1:] == (9, 13)


def test_a_long_chain_does_not_overflow_its_score():
    tryptophans = alignment.encoded("W" * 3100)[:, None]
    assert alignment.scores(tryptophans, tryptophans)[0] == 11 * 3100


def test_distant_relatives_are_linked_and_strangers_and_short_overlaps_are_not():
    rng = np.random.default_rng(0)
    parents = [random_sequence(rng, rng.integers(160, 300)) for _ in range(40)]
    children = [mutated(rng, parent, 0.4) for parent in parents]
    fusions = [parent[:22] + random_sequence(rng, 150) for parent in parents]
    assert alignment.related(parents + children + fusions) == [(k, k + 40) for k in range(40)]
    assert alignment.related([]) == alignment.related(parents[:1]) == []


def test_most_pairs_that_mmseqs_finds_are_found(shared, tmp_path):
    if not shutil.which("mmseqs"):
        pytest.skip("needs MMseqs2")
    files = sorted((shared / "data/interfaces/structures").iterdir())[1::5]
    chains = long_chains(read_structure(file).sequences for file in files)
    (tmp_path / "in.fa").write_text("".join(f">{k}\n{chain}\n" for k, chain in enumerate(chains)))
    search = "mmseqs easy-search in.fa in.fa hits tmp -s 7.5 -a --threads 1 --format-output"
    subprocess.run(
        [*search.split(), "query,target,fident,qcov,tcov"], cwd=tmp_path, check=True, capture_output=True
    )
    hits = [(int(a), int(b), *rest) for a, b, *rest in np.loadtxt(tmp_path / "hits") if a < b]
    expected = {(a, b) for a, b, identity, *covered in hits if identity >= 0.3 and max(covered) >= 0.5}
    found = set(alignment.related(chains))
    assert len(expected) > 200
    assert len(found & expected) >= 0.95 * len(expected)
    assert len(found - {hit[:2] for hit in hits}) <= 0.1 * len(found)


@given(st.integers(0, 10**6))
def test_families_equal_the_closure_of_all_links(seed):
    rng = np.random.default_rng(seed)
    names, keys = (
        rng.choice(["", "", "", "a", "A", "b", "f1"], 9).tolist(),
        rng.integers(0, 40, (9, 2)).tolist(),
    )
    related = {tuple(pair) for pair in rng.integers(0, 40, (12, 2)).tolist()}
    linked = np.eye(9, dtype=bool)
    for i, j in combinations(range(9), 2):
        alike = any(a == b or {(a, b), (b, a)} & related for a in keys[i] for b in keys[j])
        linked[i, j] = linked[j, i] = names[i].lower() == names[j].lower() if names[i] and names[j] else alike
    found = np.array(family_of_each(names, keys, related))
    assert np.array_equal(found[:, None] == found, np.linalg.matrix_power(linked, 9))
    assert all(name.lower() in family.lower().split(" + ") for name, family in zip(names, found) if name)
