"""Whether a predictor is confident of an interface. The thresholds are the field's own; none was fitted here.

ipTM alone would not do. It is a mean over whole chains, so disordered tails lower it however sure the contact
is. ipSAE looks only where the PAE is low. pDockQ is a last resort: it rates some failed models highly.
"""

from typing import NamedTuple

import numpy as np

from reportgen.structure.interface import Interface
from reportgen.structure.predictions import scores
from reportgen.structure.predictions.declared import Declared, pae_between

DECIMALS = 4
LEAST_IPTM, SURE_IPTM = 0.6, 0.8  # the grey zone of AlphaFold 3's manual; a prediction below it failed
LEAST_IPSAE, SURE_IPSAE = 0.3, 0.6  # the customary lenient and strict filters in binder design
LEAST_LIS = 0.203  # Kim et al. 2024, for the best model of a job
LEAST_PLDDT = 50  # below is AlphaFold's band of very low confidence
SURE_PLDDT, SURE_PDOCKQ = 70, 0.5  # AlphaFold's confident band; the strict bar of Burke et al. 2023


class Confidence(NamedTuple):
    """Each is None where the predictor's files do not give it."""

    iptm: float | None = None  # of this pair
    ipsae: float | None = None
    lis: float | None = None
    overall_iptm: float | None = None  # of all the model's chains
    ranking_confidence: float | None = None  # AlphaFold-Multimer's 0.8 ipTM + 0.2 pTM, of all its chains


def confidence_of(interface: Interface, declared: Declared, pae_cutoff: float) -> Confidence:
    """A side of several chains counts as one chain, and has the best ipTM of its pairs."""
    receptor, ligand = interface.sides
    pairs = [pair for a in receptor.chains for b in ligand.chains for pair in ((a, b), (b, a))]
    given = declared.pair_iptm or {}
    iptm = max((given[pair] for pair in pairs if pair in given), default=None)
    ipsae = lis = None
    if declared.pae is not None:
        both_ways = pae_between(receptor, ligand), pae_between(ligand, receptor)
        ipsae, lis = scores.ipsae(*both_ways, pae_cutoff), scores.lis(*both_ways)
    values = iptm, ipsae, lis, declared.overall_iptm, declared.ranking_confidence
    return Confidence._make(None if value is None else round(value, DECIMALS) for value in values)


def pdockq_of(interface: Interface) -> float:
    """For an interface whose atoms have a `plddt` annotation, or else their pLDDT as B-factors."""
    plddt = [side.atoms.plddt if "plddt" in side.atoms else side.b_factor for side in interface.sides]
    scale = 100 if np.nanmax(np.concatenate(plddt)) <= 1 else 1
    atoms = scores.representatives_in_contact(*interface.sides)
    in_contact = np.concatenate([values[np.unique(touching)] for values, touching in zip(plddt, atoms)])
    return round(scores.pdockq(scale * in_contact[np.isfinite(in_contact)], len(atoms[0])), DECIMALS)


def is_sure(found: Confidence) -> bool:
    """Above the grey zone, in which a prediction may be right or wrong."""
    return (found.iptm or 0) >= SURE_IPTM or (found.ipsae or 0) >= SURE_IPSAE


def doubt_from_coordinates(plddt: float, pdockq: float) -> str:
    """For a model with no scores beside it. Failed models reach either bar, so both are asked for."""
    return (
        "" if plddt >= SURE_PLDDT and pdockq >= SURE_PDOCKQ else f"pLDDT {plddt:g}, pDockQ {round(pdockq, 3)}"
    )


def doubt(found: Confidence) -> str:
    """The scores that show no confidence in the interface; empty if the predictor has some."""
    if found.ipsae is None or found.lis is None:
        return _doubt_without_pae(found)
    if not found.lis:
        return f"no PAE between the sides is under {scores.LIS_CUTOFF:g} Å"
    iptm = found.iptm
    if (
        iptm is None and found.lis >= LEAST_LIS
    ):  # the whole model's ipTM vouches only for a pair with some LIS
        iptm = found.overall_iptm or found.ranking_confidence
    # eq: "confident" ⇔ ipTM ≥ 0.6 "or" ipSAE ≥ 0.3
    if (iptm or 0) >= LEAST_IPTM or found.ipsae >= LEAST_IPSAE:
        return ""
    named = {"ipTM": found.iptm, "ipSAE": found.ipsae}
    return ", ".join(f"{name} {round(value, 3)}" for name, value in named.items() if value is not None)


def _doubt_without_pae(found: Confidence) -> str:
    """The nearest thing to the pair's ipTM decides."""
    named = {"ipTM": found.iptm, "overall ipTM": found.overall_iptm, "ipTM+pTM": found.ranking_confidence}
    for name, value in named.items():
        if value is not None:
            return "" if value >= LEAST_IPTM else f"{name} {round(value, 3)}"
    return ""
