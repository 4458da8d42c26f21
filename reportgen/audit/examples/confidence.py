"""A worked example of a predictor's confidence in an interface."""

import numpy as np

from reportgen.audit.examples import Page, Step
from reportgen.core.tables.table import Table
from reportgen.structure.predictions import scores


def confidence() -> list[Step]:
    forward = np.array([[1.0, 2, 20], [3, 11, 25]])
    backward = np.array([[2.0, 4], [6, 14], [22, 28]])
    cutoff, plddt, contacts = scores.PAE_CUTOFF, np.array([90.0, 80, 85, 95]), 60
    rows = {"aligned on": ["A1", "A2", "B1", "B2", "B3"]}
    both = [*forward, *backward]
    by_residue = np.concatenate([scores.ipsae_by_residue(pae, cutoff) for pae in (forward, backward)])
    one_way = [scores.lis_one_way(pae) for pae in (forward, backward)]
    return [
        Step(
            Table.from_columns(
                rows
                | {
                    "PAE of the other chain's residues": [", ".join(f"{e:g}" for e in row) for row in both],
                    "n": [np.count_nonzero(row < cutoff) for row in both],
                    "s": by_residue,
                }
            ),
            {"cutoff": cutoff, "ipsae": scores.ipsae(forward, backward, cutoff)},
        ),
        Step(
            Table.from_columns({"direction": ["A → B", "B → A"], "LIS": one_way}),
            {"lis": scores.lis(forward, backward)},
        ),
        Step(
            Table.from_records(
                {"mean pLDDT": plddt.mean(), "contacts": count, "pDockQ": scores.pdockq(plddt, count)}
                for count in (contacts // 6, contacts, contacts * 2)
            )
        ),
    ]


MODULES = [f"structure.predictions.{name}" for name in ("scores", "confidence", "agreement", "tokens")]
PAGES = [Page("confidence", 155, MODULES, confidence)]
