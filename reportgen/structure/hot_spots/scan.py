"""An alanine scan of one interface: an estimate for each residue in contact, and the bonds across it."""

from collections import defaultdict
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from reportgen.structure.hot_spots import residues, terms
from reportgen.structure.hot_spots.bonds import Bonds, find_bonds
from reportgen.structure.hot_spots.chemistry import BEYOND_ALANINE
from reportgen.structure.hot_spots.model import DECIMALS, Model, bundled_model
from reportgen.structure.interface import Interface, same_protein
from reportgen.structure.partners import Partners, whole_partners

BOND_KINDS = ("hydrogen bond", "salt bridge", "disulfide")  # in the order of `Bonds`
LEAST_DRIVER = 0.1  # a term that adds less to the compressed ΔΔG is not named as a reason


class Bond(NamedTuple):
    """`first` is the receptor's residue and `second` the ligand's, both as positions in `Scan.estimates`."""

    kind: str
    first: int
    first_atom: str
    second: int
    second_atom: str
    distance: float  # Å
    lost_by: list[int]  # those of the two residues that could not make it as alanine

    def seen_from(self, position: int) -> tuple[str, int, str]:
        """For one of its residues: that residue's atom, the other residue, and the other's atom."""
        if position == self.first:
            return self.first_atom, self.second, self.second_atom
        return self.second_atom, self.first, self.first_atom


class Estimate(NamedTuple):
    """One residue of one chain, mutated alone. Energies are in kcal/mol; a positive one weakens binding."""

    side: int
    chain: str
    number: int | str
    insertion: str
    residue: str
    note: str  # see `residues`
    contacts: int  # atom pairs within 5 Å
    ddg: float | None = None
    low: float | None = None  # the range that holds about 80% of measurements
    high: float | None = None
    hot_spot: bool = False
    drivers: tuple[str, ...] = ()  # the terms that raise the estimate most, strongest first
    ddg_all_copies: float | None = None  # the sum over its protein's chains, where the sides hold several


class Scan(NamedTuple):
    estimates: list[Estimate]  # for `Interface.touching_residues`: the receptor's, then the ligand's
    bonds: list[Bond]
    threshold: float  # the least estimate that is called a hot spot
    partners: str  # the two groups of chains whose binding the estimates are for

    def reasons(self, position: int) -> list[Bond]:
        """The bonds that a residue of `estimates` loses as alanine."""
        return [bond for bond in self.bonds if position in bond.lost_by]


def scan(interface: Interface) -> Scan:
    """The residues and bonds are the interface's own. The estimates are for its whole partners."""
    model, bonds, whole = bundled_model(), find_bonds(interface), whole_partners(interface)
    described = _within(whole, interface) if whole else residues.describe(interface, bonds)
    estimates = _with_all_copies(interface, _estimates(described, model))
    return Scan(
        estimates, _named(interface, bonds), model.threshold, _partners(whole or interface, interface)
    )


def _within(whole: Partners, pair: Interface) -> list[residues.Residue]:
    """The pair's residues in contact, each with the terms that it has between the whole partners."""
    known = whole.derived(_by_position)
    in_receptor = len(pair.touching_residues[0])
    return [known[residue]._replace(side=int(k >= in_receptor)) for k, residue in enumerate(_touching(pair))]


def _by_position(whole: Interface) -> dict[tuple[str, int], residues.Residue]:
    return dict(zip(_touching(whole), residues.describe(whole)))


def _touching(interface: Interface) -> list[tuple[str, int]]:
    """Each residue in contact as its chain and its position there, since residue numbers can repeat."""
    return [
        (side.chains[side.chain[residue]], residue - side.chain_starts[side.chain[residue]])
        for side, touching in zip(interface.sides, interface.touching_residues)
        for residue in touching
    ]


def _partners(whole: Interface, pair: Interface) -> str:
    """As `--chains` would name them, with the pair's receptor on the left."""
    sides = sorted(whole.sides, key=lambda side: pair.receptor.chains[0] not in side.chains)
    return ":".join(",".join(side.chains) for side in sides)


def _estimates(described: list[residues.Residue], model: Model) -> list[Estimate]:
    values = np.array([residue.terms for residue in described])
    ddg, low, high = (
        model.estimate(values, error).tolist() for error in (0, model.error_low, model.error_high)
    )
    hot = model.is_hot(values, np.array([residue.note == residues.GLYCINE for residue in described])).tolist()
    contributions = model.contributions(values).tolist()
    estimates = []
    for k, one in enumerate(described):
        estimate = Estimate(one.side, one.chain, one.number, one.insertion, one.name, one.note, one.contacts)
        if one.note == residues.ALANINE:
            estimate = estimate._replace(ddg=0.0, low=0.0, high=0.0)
        elif one.note not in residues.NO_ESTIMATE:
            estimate = estimate._replace(
                ddg=ddg[k], low=low[k], high=high[k], hot_spot=hot[k], drivers=_drivers(contributions[k])
            )
        estimates.append(estimate)
    return estimates


def _drivers(contributions: list[float]) -> tuple[str, ...]:
    ranked = sorted(zip(contributions, terms.NAMES), reverse=True)
    return tuple(name for contribution, name in ranked[:3] if contribution >= LEAST_DRIVER)


def _named(interface: Interface, bonds: Bonds) -> list[Bond]:
    receptor, ligand = interface.sides
    of_receptor, of_ligand = interface.touching_residues
    names = receptor.atom_name, ligand.atom_name
    named = []
    for kind, (i, j, distances) in zip(BOND_KINDS, bonds):
        firsts = of_receptor.searchsorted(receptor.residue[i]).tolist()
        seconds = (of_ligand.searchsorted(ligand.residue[j]) + len(of_receptor)).tolist()
        for a, b, first, second, distance in zip(i, j, firsts, seconds, distances.round(2).tolist()):
            ends = (first, receptor.kind[a]), (second, ligand.kind[b])
            lost_by = [residue for residue, atom in ends if BEYOND_ALANINE[atom]]
            named.append(Bond(kind, first, str(names[0][a]), second, str(names[1][b]), distance, lost_by))
    return sorted(named)


def _with_all_copies(interface: Interface, estimates: list[Estimate]) -> list[Estimate]:
    """A mutated gene changes every copy of its protein. The copies' effects are taken to add up."""
    sites = _sites_in_genes(interface)
    copies: dict[tuple[int, int], list[float | None]] = defaultdict(list)
    for estimate, site in zip(estimates, sites):
        if site:
            copies[site].append(estimate.ddg)
    totals = {
        site: round(sum(filter(None, ddg), 0.0), DECIMALS) for site, ddg in copies.items() if None not in ddg
    }
    return [
        one._replace(ddg_all_copies=totals.get(site)) if site else one for one, site in zip(estimates, sites)
    ]


def _sites_in_genes(interface: Interface) -> list[tuple[int, int] | None]:
    """Per residue in contact, a chain and a position in it that all copies of that residue share. None for a
    protein with one copy. Copies are matched by sequence, since their numbers may differ."""
    sequences = [sequence for side in interface.sides for sequence in side.sequences]
    first_copy = [
        next(k for k, other in enumerate(sequences) if same_protein(other, one)) for one in sequences
    ]
    sites: list[tuple[int, int] | None] = []
    for chain, (sequence, first) in enumerate(zip(sequences, first_copy)):
        if first_copy.count(first) == 1:
            sites += [None] * len(sequence)
        else:
            matched = _matched_positions(sequence, sequences[first])
            sites += [(first, matched[k]) if k in matched else (chain, k) for k in range(len(sequence))]
    of_receptor, of_ligand = interface.touching_residues
    return [sites[k] for k in (*of_receptor, *of_ligand + len(interface.receptor.chain))]


def _matched_positions(sequence: str, copy: str) -> dict[int, int]:
    if sequence == copy:
        return {k: k for k in range(len(copy))}
    blocks = SequenceMatcher(None, sequence, copy, autojunk=False).get_matching_blocks()
    return {start + k: other + k for start, other, length in blocks for k in range(length)}
