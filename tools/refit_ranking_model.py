"""Fit the bundled ranking model to four networks, and show how it does on each when that one is left out.

    python tools/refit_ranking_model.py DATA

DATA has the folders `yeast` and `human` with the files below. Krogan core and BioPlex are kept for testing,
and must never be added here.
"""

import sys
from pathlib import Path

import numpy as np

from reportgen.api.ranking import Plan, Request, plan
from reportgen.core.workers import Workers
from reportgen.network.baselines.agreement import agreement
from reportgen.network.io import matching
from reportgen.network.ranking.catalogue import findable
from reportgen.network.ranking.features import Candidates
from reportgen.network.ranking.model import fit_scorer
from reportgen.network.ranking.saved import BUNDLED, RankingModel, save_model
from reportgen.network.ranking.sizes import ANY
from reportgen.network.sets import ProteinSets

NETWORKS = {
    "WI-PHI": ("yeast/wiphi.tsv.gz", "yeast/CYC2008_complex.tab", None),
    "Collins": ("yeast/collins2007.txt.gz", "yeast/CYC2008_complex.tab", None),
    "STRING yeast": ("yeast/4932.protein.physical.links.v12.0.txt.gz", "yeast/CYC2008_complex.tab", None),
    "hu.MAP": ("human/humap_entrez.txt.gz", "human/corum_allComplexes.txt.gz", "human"),
}
RIDGE = 500  # far more than for one network: what is particular to each does not carry over to others


def read_plans(data: Path) -> dict[str, Plan]:
    return {
        name: plan(
            matching.load(data / network, data / known, organism=organism), Request(ANY, None), Workers()
        )
        for name, (network, known, organism) in NETWORKS.items()
    }


def pooled_model(plans: list[Plan]) -> RankingModel:
    parts = [one.candidates for one in plans]
    features = {name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features}
    candidates = Candidates(ProteinSets.joined([part.sets for part in parts]), features)
    overlap = np.concatenate([one.overlap for one in plans])
    networks = np.arange(len(parts)).repeat([len(part.sets) for part in parts])
    return RankingModel(
        ANY, int(np.sum(overlap == 1)), fit_scorer(candidates, overlap, RIDGE, networks).scorer
    )


def left_out(plans: dict[str, Plan], name: str) -> ProteinSets:
    """One network's ranking by a model fitted to the others."""
    model = pooled_model([one for other, one in plans.items() if other != name])
    return plans[name]._replace(request=Request(ANY, model)).ranking(0).listed


def main(data: Path) -> None:
    plans = read_plans(data)
    for name, one in plans.items():
        known = findable(one.matched.complexes, one.network)
        found = agreement(left_out(plans, name)[: len(known)], known)
        print(f"{name}, left out: F at 0.5 {found.f_half:.3f}, exact F {found.f_measure:.3f}")
    save_model(pooled_model(list(plans.values())), Path(__file__).parents[1] / "data" / BUNDLED)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
