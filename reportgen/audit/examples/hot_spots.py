"""A worked example of the hot-spot model."""

import numpy as np

from reportgen.audit.examples import Page, Step
from reportgen.audit.examples.interface_model import simulated_pair
from reportgen.core.tables.table import Table
from reportgen.structure.hot_spots import residues, terms
from reportgen.structure.hot_spots.model import bundled_model
from reportgen.structure.hot_spots.scan import scan


def hot_spots() -> list[Step]:
    interface = simulated_pair()
    found, model = scan(interface), bundled_model()
    position, best = max(enumerate(found.estimates), key=lambda item: item[1].ddg or 0)
    values = np.array(residues.describe(interface)[position].terms)
    contributions = model.contributions(values)
    return [
        Step(
            Table.from_columns(
                {"term": terms.NAMES, "value": values, "mean in training": model.mean.round(3)}
                | {"weight": model.weights.round(4), "contribution": contributions.round(3)}
            ),
            {"residue": f"{best.residue} {best.number} of chain {best.chain}"},
        ),
        Step(
            Table.from_records(
                [
                    {"intercept": round(model.intercept, 3), "contributions": round(contributions.sum(), 3)}
                    | {"estimate": best.ddg, "from": best.low, "to": best.high, "hot spot": best.hot_spot}
                ]
            ),
            {"threshold": model.threshold},
        ),
    ]


_MODULES = ("terms", "chemistry", "bonds", "model", "residues", "validation")
_SHOWN = [f"structure.hot_spots.{name}" for name in _MODULES] + [
    "structure.partners",
    "structure.screening.sketch",
]
PAGES = [Page("hot-spots", 150, _SHOWN, hot_spots)]
