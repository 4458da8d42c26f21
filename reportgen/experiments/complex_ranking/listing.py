"""What every run shows: the ranking, its pictures, and what the model weighs."""

from dataclasses import dataclass

import numpy as np

from reportgen.api.ranking import Plan
from reportgen.core.tables.table import Table
from reportgen.evaluation.metrics import spread_cells
from reportgen.experiments.complex_ranking import lookup
from reportgen.models import logistic, precision
from reportgen.network.ranking.model import Scorer
from reportgen.network.ranking.pictures import Picture, neighbourhoods
from reportgen.network.ranking.scoring import Ranking, is_weighted, trust
from reportgen.network.ranking.sizes import Sizes
from reportgen.network.ranking.surroundings import Inside
from reportgen.network.ranking.table import mostly_tied, ranking_table
from reportgen.network.sets import ProteinSets
from reportgen.results.records import Certificate, Result

PICTURES = 20
TOLERANCES = {
    "ranking.score": 1e-6,
    "ranking.probability": 1e-6,
    "listed.score": 1e-6,
    "listed.probability": 1e-6,
    "predictions.score_*": 1e-6,
    "weights.*": precision.TOLERANCE,
    "networks.trust": 0.01,
}


@dataclass
class Compared:
    """The facts of a comparison with a catalogue."""

    top: int
    known: int  # complexes that the network could hold
    known_shortlisted: int
    right_shown: int  # of the top, in the first seed's ranking
    unseen: int  # complexes that only the held-back catalogue has
    folds: int
    paper_skipped: bool  # the network is too large for the paper's models, or they have too few examples


@dataclass
class Facts:
    sizes: Sizes
    listed: int
    weighted: bool
    set_aside: int  # edges within crowds
    tied: int
    pictures: list[Picture | None]
    compared: Compared | None = None


def _weights(scorers: list[Scorer]) -> Table:
    line, bend, by_size = precision.rounded([scorer.weights for scorer in scorers]).transpose(1, 2, 0)
    return Table.from_records(
        {
            "feature": name,
            **spread_cells("weight", line[k]),
            "bend": bend[k].mean(),
            "by_size": by_size[k].mean(),
        }
        for k, name in enumerate(scorers[0].features)
    )


def _networks(plan: Plan, ranking: Ranking) -> Table:
    layers = plan.matched.layers
    return Table.from_columns(
        {
            "number": np.arange(len(layers)) + 1,
            "network": [layer.name for layer in layers],
            "proteins": [layer.covered.sum() for layer in layers],
            "edges": [np.count_nonzero(layer.weights) for layer in layers],
            "vote": plan.votes,
            "trust": trust(ranking),
        }
    )


def _edges(plan: Plan, sets: ProteinSets) -> Table:
    """Each network's weight for each edge within a set; none where it lacks one of the proteins."""
    inside = Inside.of(plan.network, sets)
    pairs = np.flatnonzero(inside.edge >= 0)
    first, second = (sets.members[end[pairs]] for end in (inside.first, inside.second))
    labels = np.array(plan.matched.labels, dtype=object)
    columns = {"rank": sets.owner[inside.first[pairs]] + 1, "first": labels[first], "second": labels[second]}
    for number, layer in enumerate(plan.matched.layers, 1):
        tested = layer.covered[first] & layer.covered[second]
        columns[f"weight_{number}"] = np.where(tested, layer.weights[inside.edge[pairs]], np.nan)
    return Table.from_columns(columns)


def result(plan: Plan, rankings: list[Ranking], rows: int) -> Result:
    """The first of `rankings` is shown. All of them give the model's weights."""
    shown, matched = rankings[0], plan.matched
    scorers = [scorer for ranking in rankings for scorer in ranking.scorers]
    whole = ranking_table(matched, shown, len(shown.order))
    tables = {
        "ranking": Table(whole.columns, whole.rows[:rows]),
        "listed": lookup.listed_table(whole),
        "proteins": lookup.protein_table(plan, shown.listed),
        "map": lookup.map_table(plan.network, shown.listed[:rows]),
        "weights": _weights(scorers),
    }
    if len(matched.layers) > 1:
        tables |= {"networks": _networks(plan, shown), "edges": _edges(plan, shown.listed[:rows])}
    pictures = neighbourhoods(plan.network, matched.labels, shown.listed[: min(rows, PICTURES)])
    facts = Facts(
        plan.request.sizes,
        len(shown.order),
        is_weighted(plan.network),
        plan.set_aside,
        mostly_tied(tables["ranking"]),
        pictures,
    )
    residuals = [residual for ranking in rankings for residual in ranking.residuals]
    certificates = [Certificate.of("ranking", "gradient", residuals, logistic.TOLERANCE)] if residuals else []
    methods = ["edge-evidence", "candidates", "ranking", "logistic"]
    return Result(facts, tables, methods, certificates, tolerances=TOLERANCES)
