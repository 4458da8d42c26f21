"""Whether another model of a job has the same interface.

Chain names and their order can differ between models, and copies of one protein can change places. So chains
are matched by sequence and residues by position.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from reportgen.core.arrays import run_starts
from reportgen.structure.atoms import Structure
from reportgen.structure.neighbours import pairs_within
from reportgen.structure.predictions.scores import CONTACT, representatives

AGREES = 0.5  # the share of contacts that CAPRI asks of a model of high quality


class ChainPair(NamedTuple):
    first: int
    second: int
    contacts: list[tuple[int, int]]  # by the residues' positions in their chains


class Pose(NamedTuple):
    """A model's contacts between chains."""

    chains: list[str]
    sequences: list[str]
    pairs: list[ChainPair]  # each in both directions


def pose_of(structure: Structure) -> Pose:
    atoms = representatives(structure)
    xyz, residue = structure.xyz[atoms], structure.residue[atoms]
    chain = structure.chain[residue]
    places = list(zip(chain.tolist(), (residue - structure.chain_starts[chain]).tolist()))
    contacts = defaultdict(list)
    for start, end in pairwise(run_starts(chain).tolist()):  # each chain against all later ones
        i, j, _ = pairs_within(xyz[start:end], xyz[end:], CONTACT)
        for ours, theirs in zip((start + i).tolist(), (end + j).tolist()):
            (first, here), (second, there) = places[ours], places[theirs]
            contacts[first, second].append((here, there))
            contacts[second, first].append((there, here))
    pairs = [ChainPair(*chains, found) for chains, found in contacts.items()]
    return Pose(list(structure.chains), structure.sequences, pairs)


def contacts_kept(pose: Pose, pair: ChainPair, other: Pose) -> int:
    """The most of a pair's contacts that any pair of the same two proteins has in the other model."""
    proteins, ours = (pose.sequences[pair.first], pose.sequences[pair.second]), set(pair.contacts)
    alike = (
        one for one in other.pairs if (other.sequences[one.first], other.sequences[one.second]) == proteins
    )
    return max((len(ours.intersection(one.contacts)) for one in alike), default=0)


def agrees(pose: Pose, sides: Sequence[Sequence[str]], other: Pose) -> bool:
    """Whether `other` has the interface between these two groups of the chains of `pose`."""
    names = pose.chains
    pairs = [pair for pair in pose.pairs if names[pair.first] in sides[0] and names[pair.second] in sides[1]]
    contacts = sum(len(pair.contacts) for pair in pairs)
    # eq: frac{|C ∩ C_{"other"}|}{|C|} ≥ frac{1}{2}
    return contacts > 0 and sum(contacts_kept(pose, pair, other) for pair in pairs) >= AGREES * contacts
