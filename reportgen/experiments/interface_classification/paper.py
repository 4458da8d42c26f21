"""This run beside the interface paper: its 28 features, the two kinds of energy, and its claims."""

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.experiments.feature_study.summary import paper_scores, stability
from reportgen.experiments.feature_study.validation import FeatureStudy, Measure
from reportgen.results.sentences import Claim, verdict
from reportgen.structure.features import BLOCKS, NAMES

# As published (doi:10.1007/978-3-319-45378-1_47), numbered from 1.
PAPER_FEATURES = (
    *(202, 198, 281, 200, 48, 42, 243, 203, 47, 133, 128, 121, 161, 160),
    *(157, 132, 49, 156, 46, 134, 241, 131, 155, 158, 127, 119, 135, 41),
)
PAPER_M = len(PAPER_FEATURES)
PAPER_ACCURACY, PAPER_SPREAD = 0.75, 0.05

IN_PAPER = np.isin(np.arange(1, len(NAMES) + 1), PAPER_FEATURES)
ELECTROSTATIC, DESOLVATION = (np.array([word in name for name in NAMES]) for word in ("electro", "desolv"))
ENERGY_SETS = {
    "electrostatics alone": ELECTROSTATIC,
    "desolvation alone": DESOLVATION,
    "electrostatics left out": ~ELECTROSTATIC,
    "desolvation left out": ~DESOLVATION,
}
DEPARTURES = [
    "The energies follow FastContact's published form, since its code and outputs are not available. The "
    "distance floor, the smoothing between 5 and 7 Å, the charges, the termini and the hydrogens are this "
    "project's choices, so the features are not the paper's numbers.",
    "So are the rules for reading a file: of a residue's alternates the most occupied is kept, termini "
    "follow chain names, and a modified residue counts as its parent. The contact energy of two carboxyl "
    "groups is +1.978, as its companion table implies, where public copies have the opposite sign.",
    "The paper does not give the order of its 282 features. The order used here fits what it says of the "
    "28 that it selects, so any comparison by index rests on that reading. A residue's value is its sum "
    "over the whole other side, and the side with more residues is the receptor.",
    "The interfaces are those of this run's table. The paper's own list of 137 could not be checked.",
    "The paper gives no value for λ₁. Its protocol is run here with none, and its random splits keep the "
    "classes' shares.",
    "Three slips in the paper's algorithm are corrected: W̃ has k + p rows, AᵀA has order q, and q may "
    "equal k − 1.",
    "The nested protocol, the baselines and the interface model are additions.",
]


def selected(study: FeatureStudy) -> np.ndarray:
    """Whether each feature is among the 28 of largest weight, when all rows are fitted."""
    return np.isin(np.arange(len(NAMES)), study.model.ranking_[:PAPER_M])


def tables(study: FeatureStudy, measure: Measure) -> dict[str, Table]:
    ours, often, rank = selected(study), stability(study), study.model.ranking_.argsort() + 1
    block_of = [block for block, part in BLOCKS.items() for _ in NAMES[part]]
    sets = {"all features": "rslda"} | {name: name for name in ENERGY_SETS}
    return {
        "selected": Table.from_records(
            {"rank": rank[j], "index": j + 1, "feature": NAMES[j], "block": block_of[j]}
            | {"here": ours[j], "in_paper": IN_PAPER[j], "stability": often[j]}
            for j in study.model.ranking_
            if ours[j] or IN_PAPER[j]
        ),
        "blocks": Table.from_records(
            {"block": block.replace("_", " "), "features": len(NAMES[part]), "paper": IN_PAPER[part].sum()}
            | {"here": ours[part].sum(), "mean_over_folds": often[part].sum()}
            for block, part in BLOCKS.items()
        ),
        "energy_types": Table.from_records(
            {"features": name, "count": ENERGY_SETS[name].sum() if name in ENERGY_SETS else len(NAMES)}
            | {"accuracy": study.correct[study.methods.index(method)].mean()}
            | measure.of(method).cells("score")
            | measure.of(method, "rslda").cells("change")
            for name, method in sets.items()
        ),
    }


def claims(study: FeatureStudy, accuracy: Measure, measure: Measure, measure_name: str) -> list[Claim]:
    hopeful, honest = paper_scores(study)[:, 0].mean(), accuracy.of("rslda-28")
    reached = [value >= PAPER_ACCURACY - PAPER_SPREAD for value in (hopeful, honest.value)]
    error = study.curves.mean(axis=0)
    spare, noise = error[PAPER_M - 1] - error.min(), study.curves[:, PAPER_M - 1].std(ddof=1)
    alone = measure.of("electrostatics alone", "desolvation alone")
    without = measure.of("desolvation left out", "electrostatics left out")
    ours = selected(study)
    common, chance = int((ours & IN_PAPER).sum()), PAPER_M**2 / len(NAMES)
    over_pca = measure.of("rslda", "pca+lda")
    blocks = {block: int(ours[part].sum()) for block, part in BLOCKS.items()}
    receptor = blocks["receptor_desolvation"]
    large = int(np.count_nonzero(study.model.weights_ > 0.3 * study.model.weights_.max()))
    return [
        Claim(
            "interfaces",
            "rSLDA on binding energies tells obligate from transient interfaces about 75% of the time, "
            "give or take 5.",
            f"By the paper's protocol {hopeful:.2f}; with 28 features and whole families held out, "
            f"{honest.text()}.",
            verdict(all(reached), any(reached)),
            "scores",
        ),
        Claim(
            "interfaces",
            "It does better than discriminant analysis after PCA, which loses information.",
            f"In {measure_name}, on the same folds, the difference is {over_pca.text('+.2f')}.",
            verdict(over_pca.low > 0, over_pca.value > 0),
            "scores",
        ),
        Claim(
            "interfaces",
            "Few weights are large: 52 of the 282 exceed 0.3 of the largest.",
            f"Here {large} do.",
            verdict(large <= len(NAMES) / 4, large <= len(NAMES) / 2),
            "weights",
        ),
        Claim(
            "interfaces",
            "The error is least at 28 features, and hardly changes with more.",
            f"The test error is {error[PAPER_M - 1]:.2f} at 28, least at {study.m} ({error.min():.2f}), and "
            f"{error[-1]:.2f} with all {len(error)}.",
            verdict(spare <= noise, spare <= PAPER_SPREAD),
            "error_curve",
        ),
        Claim(
            "interfaces",
            "A particular set of 28 features matters most.",
            f"{common} of them are among this run's 28, where chance gives {chance:.1f}.",
            verdict(common > PAPER_M / 2, common > 2 * chance),
            "selected",
        ),
        Claim(
            "interfaces",
            "The receptor's desolvation gives more of those 28 than any other block: 13.",
            f"Here it gives {receptor}, and the largest block {max(blocks.values())}.",
            verdict(receptor == max(blocks.values()), receptor > PAPER_M / 7),
            "blocks",
        ),
        Claim(
            "interfaces",
            "Electrostatics is the most important kind of energy.",
            f"In {measure_name}, electrostatics alone differs from desolvation alone by "
            f"{alone.text('+.2f')}, and keeping it rather than desolvation by {without.text('+.2f')}. It "
            f"gives {(ours & ELECTROSTATIC).sum()} of the 28 features, and desolvation "
            f"{(ours & DESOLVATION).sum()}.",
            verdict(min(alone.low, without.low) > 0, min(alone.value, without.value) > 0),
            "energy_types",
        ),
    ]
