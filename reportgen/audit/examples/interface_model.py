"""Worked examples of the descriptors, of the interface model's two questions, and of families."""

import numpy as np

from reportgen.audit.examples import Page, Step
from reportgen.core.files import bundled
from reportgen.core.tables.table import Table
from reportgen.models.calibration import sigmoid
from reportgen.structure import alignment, families
from reportgen.structure.classification import classifier, crystal_contacts, curves, descriptors, symmetry
from reportgen.structure.interface import Interface
from reportgen.structure.io.readers import read_structure

DRIVERS_SHOWN = 3


def simulated_pair() -> Interface:
    structure = read_structure(min(bundled("simulated_structures").iterdir()))
    return Interface(*(structure.select([chain]) for chain in structure.chains[:2]))


def described() -> list[Step]:
    pair = simulated_pair()
    first, second = descriptors.views([descriptors.describe(pair)], descriptors.ALL)[0]
    chain, half_turn, moves = pair.receptor.xyz, np.diag([-1, -1, 1]), []
    for shift in (0, 2, 20):
        slide = symmetry.slide(chain, chain @ half_turn + [15, 0, shift])
        moves.append(
            {
                "shift along the axis": shift,
                "s": round(slide, 6),
                "open-ended": round(symmetry.openness(slide), 6),
            }
        )
    return [
        Step(Table.from_columns({"descriptor": descriptors.ALL, "side 1": first, "side 2": second})),
        Step(Table.from_records(moves)),
    ]


def obligate_or_transient() -> list[Step]:
    row, model = descriptors.describe(simulated_pair()), classifier.load()
    (found,), scorer = model.assess([row]), model.obligate
    assert scorer
    name = found.drivers[0].descriptor
    j = scorer.descriptors.index(name)
    z = scorer.standardised([row])
    sides = {"side": [1, 2], "value": descriptors.views([row], [name]).ravel(), "z": z[0, :, j]}
    terms = {"term": ["z", "√(1 + z²)"], "value": curves.terms(z)[0, j]}
    parts = {driver.descriptor: driver.contribution for driver in found.drivers[:DRIVERS_SHOWN]}
    parts["all others"] = sum(driver.contribution for driver in found.drivers[DRIVERS_SHOWN:])
    parts["baseline"] = scorer.baseline
    return [
        Step(Table.from_columns(sides), {"descriptor": name}),
        Step(Table.from_columns(terms | {"mean in training": scorer.centre[j], "weight": scorer.weights[j]})),
        Step(
            Table.from_columns({"part": list(parts), "log odds": list(parts.values())}),
            {"probability": found.probability},
        ),
        Step(Table.from_columns({"descriptor": scorer.descriptors} | _slopes(scorer, ""))),
    ]


def _slopes(scorer: curves.Curves, prefix: str) -> dict[str, np.ndarray]:
    """Of each curve, far below the mean and far above it."""
    line, bend = scorer.weights.T
    return {f"{prefix}low": line - bend, f"{prefix}high": line + bend}


def real_or_crystal() -> list[Step]:
    rows, model = [descriptors.describe(simulated_pair())], classifier.load()
    scorer = model.biological
    assert scorer
    by_sort = {
        "sort": ["ordinary contact", "false dimer"],
        "share": scorer.shares,
        "log odds of real": scorer.by_sort(rows)[0],
    }
    held_out = np.linspace(-2, 8, 31)
    ordinary, false_dimer = scorer.sorts
    return [
        Step(
            Table.from_columns(by_sort), {"probability": model.assess(rows)[0].biological, "cut": model.cut}
        ),
        Step(
            Table.from_columns({"log odds": held_out[:3], "probability": sigmoid(held_out[:3])}),
            {"interfaces": len(held_out), "cut": crystal_contacts.cut(held_out)},
        ),
        Step(
            Table.from_columns(
                {"descriptor": scorer.descriptors}
                | _slopes(ordinary, "ordinary, ")
                | _slopes(false_dimer, "false dimer, ")
            )
        ),
    ]


def related_chains() -> list[Step]:
    """The second sequence is the first with every fourth residue changed and three left out."""
    first = "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQAPILSRVGDGTQDNLSGAEKAVQVKV"
    second = "".join(
        "ST"[k % 8 // 4] if k % 4 == 0 else letter for k, letter in enumerate(first) if k // 3 != 10
    )
    sequences = [first, second, first[::-1]]
    codes = list(map(alignment.encoded, sequences))
    records = []
    for other in (1, 2):
        found = alignment.align(codes[0][:, None], codes[other][:, None])
        records.append(
            {"pair": f"1 and {other + 1}"} | {name: column[0] for name, column in found._asdict().items()}
        )
    names, keys = ["Kinase", "", "", "kinase"], [[0], [1], [2], [3]]
    family = families.family_of_each(names, keys, alignment.related(sequences))
    return [
        Step(Table.from_columns({"chain": [1, 2, 3], "sequence": sequences})),
        Step(Table.from_records(records)),
        Step(Table.from_columns({"row": [1, 2, 3, 4], "name given": names, "family": family})),
    ]


def _modules(*names: str) -> list[str]:
    return [f"structure.classification.{name}" for name in names]


PAGES = [
    Page(
        "descriptors",
        138,
        [*_modules("descriptors", "chemistry", "patch", "contacts", "symmetry"), "structure.superposition"],
        described,
    ),
    Page("interface-model", 140, _modules("curves", "classifier"), obligate_or_transient),
    Page("crystal-contacts", 141, _modules("crystal_contacts"), real_or_crystal),
    Page("families", 148, ["structure.alignment", "structure.families"], related_chains),
]
