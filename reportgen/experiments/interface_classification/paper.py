"""This run beside the interface paper: its 28 features, and the two kinds of energy."""

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.evaluation.accuracy import Accuracy
from reportgen.experiments.feature_study.study import FeatureStudy
from reportgen.structure.features import BLOCKS, NAMES

# As published (doi:10.1007/978-3-319-45378-1_47), numbered from 1.
PAPER_FEATURES = (
    *(202, 198, 281, 200, 48, 42, 243, 203, 47, 133, 128, 121, 161, 160),
    *(157, 132, 49, 156, 46, 134, 241, 131, 155, 158, 127, 119, 135, 41),
)
PAPER_M = len(PAPER_FEATURES)

IN_PAPER = np.isin(np.arange(1, len(NAMES) + 1), PAPER_FEATURES)
ELECTROSTATIC, DESOLVATION = (np.array([word in name for name in NAMES]) for word in ("electro", "desolv"))
ENERGY_SETS = {
    "electrostatics alone": ELECTROSTATIC,
    "desolvation alone": DESOLVATION,
    "electrostatics left out": ~ELECTROSTATIC,
    "desolvation left out": ~DESOLVATION,
}


def selected(ranking: np.ndarray) -> np.ndarray:
    """Whether each feature is among the first 28 of a ranking."""
    return np.isin(np.arange(len(NAMES)), ranking[:PAPER_M])


def tables(study: FeatureStudy, measure: Accuracy) -> dict[str, Table]:
    ranking, stability = study.selection.weights.ranking, study.selection.stability()
    ours, rank = selected(ranking), ranking.argsort() + 1
    block_of = [block for block, part in BLOCKS.items() for _ in NAMES[part]]
    methods = {"all features": "rslda"} | {name: name for name in ENERGY_SETS}
    return {
        "selected": Table.from_records(
            {"rank": rank[j], "index": j + 1, "feature": NAMES[j], "block": block_of[j]}
            | {"here": ours[j], "in_paper": IN_PAPER[j], "stability": stability[j]}
            for j in ranking
            if ours[j] or IN_PAPER[j]
        ),
        "blocks": Table.from_records(
            {"block": block.replace("_", " "), "features": len(NAMES[part]), "paper": IN_PAPER[part].sum()}
            | {"here": ours[part].sum(), "mean_over_folds": stability[part].sum()}
            for block, part in BLOCKS.items()
        ),
        "energy_types": Table.from_records(
            {"features": name, "count": ENERGY_SETS[name].sum() if name in ENERGY_SETS else len(NAMES)}
            | {"accuracy": study.correct[method].mean()}
            | measure.of(method).cells("score")
            | measure.difference(method, "rslda").cells("change")
            for name, method in methods.items()
        ),
    }
