"""A worked example of the interface model."""

from reportgen.audit.examples import Page, Step
from reportgen.core.files import bundled
from reportgen.core.tables.table import Table
from reportgen.structure.classification import classifier, curves, descriptors
from reportgen.structure.interface import Interface
from reportgen.structure.io.readers import read_structure


def interface_model() -> list[Step]:
    structure = read_structure(min(bundled("simulated_structures").iterdir()))
    row = descriptors.describe(Interface(*(structure.select([chain]) for chain in structure.chains[:2])))
    model = classifier.load()
    (found,), scorer = model.assess([row]), model.obligate
    assert scorer
    z, j = scorer.standardised([row])[0], scorer.descriptors.index(found.drivers[0].descriptor)
    rest = sum(contribution for _, _, contribution in found.drivers[3:])
    return [
        Step(
            Table.from_columns(
                {"side": [1, 2], "value": descriptors.views([row], scorer.descriptors)[0, :, j], "z": z[:, j]}
            ),
            {"descriptor": found.drivers[0][0]},
        ),
        Step(
            Table.from_columns(
                {"term": ["z", "√(1 + z²)"], "value": curves.terms(z[None])[0, j]}
                | {"mean in training": scorer.centre[j], "weight": scorer.weights[j]}
            )
        ),
        Step(
            Table.from_records(
                {"part": name, "log odds": contribution}
                for name, _, contribution in [
                    *found.drivers[:3],
                    ("all others", 0, rest),
                    ("baseline", 0, scorer.baseline),
                ]
            ),
            {"probability": found.probability},
        ),
    ]


PAGES = [
    Page(
        "interface-model",
        140,
        [
            "structure.classification.descriptors",
            "structure.classification.curves",
            "structure.classification.classifier",
            "models.logistic",
        ],
        interface_model,
    ),
]
