"""Which residues make one molecule, when a chain name does not settle it.

Docking programs reuse a letter, predictors put two molecules under one, and simulation packages write none.
Yet one molecule often lacks a loop, which some programs also mark with TER or a new segment. So a chain is
divided only where no peptide bond joins two residues, and only if that is no missing loop.
"""

from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.core.errors import InputError
from reportgen.structure.annotations import Annotations
from reportgen.structure.atoms import UNNAMED_CHAIN, distinct_names
from reportgen.structure.io.backbone import Backbone, bonded

MAX_CHAINS = 10_000  # the largest virus shells have a few thousand
STEP = 4.3  # Å, more than the Cα atoms of two bonded residues are ever apart
SHORT_LOOP = 50  # residues, which may be missing however far apart the ends of the loop are
LOOP_ENDS = 30.0  # Å; a longer loop or a domain is missing only between ends as close as this
CLOSE_ENDS = 12.0  # Å; the end of one molecule is seldom this close to the start of the next
NEAR_ENDS = 20.0  # Å; the same, where a file gives its other molecules names of their own
FRAGMENT = 20  # residues; below this, numbers that start again may be pieces cut from one protein
PREDICTORS_GAP = 200  # in the numbers, which AlphaFold's and RoseTTAFold's users put between molecules


class Break(NamedTuple):
    """What a file shows where no bond joins two consecutive residues of a chain."""

    marked: bool  # by TER or a change of segment
    interrupted: bool  # another chain lies between them
    terminal: bool  # the first has OXT
    jump: int  # in their numbers
    fresh_hundred: bool  # the second is numbered 101, 301 or the like, as people begin another molecule
    distance: float  # between their Cα atoms; NaN if one is absent
    renumbered: bool  # the stretch that follows uses numbers again
    longer_side: int  # the residues of the longer of the two bonded stretches


def is_missing_loop(gap: Break, one_name: bool) -> bool:
    if gap.jump == 1:  # residues are often numbered anew for a simulation, which hides the loop's length
        return not gap.interrupted and gap.distance <= (CLOSE_ENDS if one_name else NEAR_ENDS)
    if gap.jump <= SHORT_LOOP + 1:
        return gap.jump > 1 and not gap.distance > STEP * gap.jump
    return gap.jump < PREDICTORS_GAP and gap.distance <= LOOP_ENDS and not gap.fresh_hundred


def ends_molecule(gap: Break, experimental: bool, one_name: bool) -> bool:
    """`one_name` says that the file has a single chain name, or none."""
    if gap.marked or gap.interrupted:
        return gap.terminal or not is_missing_loop(gap, one_name)
    if gap.terminal and one_name and not experimental:
        # Simulation packages write a whole system so. Beside other chains, two were made one side on purpose.
        return True
    if gap.jump < 0:
        return gap.renumbered and (gap.terminal or (gap.longer_side >= FRAGMENT and gap.distance > STEP))
    return not experimental and gap.jump in (PREDICTORS_GAP, PREDICTORS_GAP + 1)


class Molecules(NamedTuple):
    residues: np.ndarray  # runs, molecule after molecule
    chain: np.ndarray  # of each
    names: list[str]
    divisions: int  # how often a named chain was divided


def divide(runs: Annotations, residues: np.ndarray, backbone: Backbone, experimental: bool) -> Molecules:
    """The molecules among these runs, in the file's order. Further ones called A are A-2, A-3 and so on."""
    name = np.where(runs.chain == "", runs.segment, runs.chain)
    stretches = np.split(residues, _stretch_starts(runs, name, residues, backbone)[1:])
    one_name = bool((name[residues] == name[residues[0]]).all())
    molecules: list[_Growing] = []
    latest: dict[tuple[str, int], _Growing] = {}
    previous, divisions = None, 0
    for stretch in stretches:
        key = str(name[stretch[0]]), int(runs.model[stretch[0]])
        molecule = latest.get(key)
        if molecule and not _linked(backbone, molecule.last, stretch[0]) and not _is_ligand(runs, stretch):
            gap = _describe(runs, backbone, molecule, stretch, interrupted=molecule is not previous)
            if ends_molecule(gap, experimental, one_name) and not _fills_a_gap(backbone, molecule, stretch):
                molecule, divisions = None, divisions + bool(key[0])
        if molecule is None:
            molecule = latest[key] = _Growing(runs)
            molecules.append(molecule)
        molecule.stretches.append(stretch)
        previous = molecule
        if len(molecules) > MAX_CHAINS:
            cause = f"has more than the limit of {MAX_CHAINS:,} chains"
            raise InputError(cause, "Keep only the chains you need")
    members = [np.concatenate(molecule.stretches) for molecule in molecules]
    return Molecules(
        np.concatenate(members),
        np.repeat(np.arange(len(members)), [len(runs_of) for runs_of in members]),
        distinct_names([str(name[runs_of[0]]) or UNNAMED_CHAIN for runs_of in members]),
        divisions,
    )


class _Growing:
    """A molecule, as far as it has been read."""

    def __init__(self, runs: Annotations) -> None:
        self.stretches: list[np.ndarray] = []
        self._runs, self._labels, self._labelled = runs, set[tuple[str, str]](), 0

    @property
    def last(self) -> np.intp:
        return self.stretches[-1][-1]

    def has_numbers_of(self, stretch: np.ndarray) -> bool:
        for earlier in self.stretches[self._labelled :]:
            self._labels.update(self._labels_of(earlier))
        self._labelled = len(self.stretches)
        return not self._labels.isdisjoint(self._labels_of(stretch))

    def _labels_of(self, stretch: np.ndarray) -> list[tuple[str, str]]:
        return list(zip(self._runs.number[stretch].tolist(), self._runs.insertion[stretch].tolist()))


def _stretch_starts(
    runs: Annotations, name: np.ndarray, residues: np.ndarray, backbone: Backbone
) -> np.ndarray:
    """A stretch is residues of one chain and model that are bonded one to the next."""
    breaks = np.concatenate([[0], np.cumsum(~_linked(backbone, residues[:-1], residues[1:]))])
    return run_starts(name[residues], runs.model[residues], breaks)


def _linked(backbone: Backbone, before: np.ndarray | np.intp, after: np.ndarray | np.intp) -> np.ndarray:
    """By a peptide bond or, where C or N is absent, by the distance of their Cα atoms."""
    carbon, nitrogen = backbone.carbon[before], backbone.nitrogen[after]
    close = np.linalg.norm(backbone.alpha[before] - backbone.alpha[after], axis=-1) < STEP
    return np.where(np.isnan(carbon[..., 0] + nitrogen[..., 0]), close, bonded(carbon, nitrogen))


def _fills_a_gap(backbone: Backbone, molecule: _Growing, stretch: np.ndarray) -> bool:
    """Whether it is bonded to an earlier stretch, as a loop is that was modelled later and listed last."""
    ends = np.array([earlier[-1] for earlier in molecule.stretches])
    return bool(_linked(backbone, ends, stretch[0]).any())


def _is_ligand(runs: Annotations, stretch: np.ndarray) -> bool:
    """The archive lists a bound di- or tripeptide as HETATM, under the name of the chain that holds it."""
    return len(stretch) <= 3 and bool(runs.hetero[stretch].all())


def _describe(
    runs: Annotations, backbone: Backbone, molecule: _Growing, stretch: np.ndarray, interrupted: bool
) -> Break:
    before, after = molecule.last, stretch[0]
    try:
        jump = int(runs.number[after]) - int(runs.number[before])
    except ValueError:
        jump = 1
    return Break(
        marked=any(mark[before] != mark[after] for mark in (runs.piece, runs.segment, runs.unit)),
        interrupted=interrupted,
        terminal=bool(backbone.has_oxt[before]),
        jump=jump,
        fresh_hundred=str(runs.number[after]).endswith("01"),
        distance=float(np.linalg.norm(backbone.alpha[before] - backbone.alpha[after])),
        renumbered=jump < 0 and molecule.has_numbers_of(stretch),
        longer_side=max(len(molecule.stretches[-1]), len(stretch)),
    )
