"""A worked example of the interface model."""

from reportgen.audit.examples import Page, Step
from reportgen.core.files import bundled
from reportgen.core.tables.table import Table
from reportgen.structure.classification import classifier, descriptors
from reportgen.structure.interface import Interface
from reportgen.structure.io.readers import read_structure


def interface_model() -> list[Step]:
    structure = read_structure(min(bundled("simulated_structures").iterdir()))
    row = descriptors.describe(Interface(*(structure.select([chain]) for chain in structure.chains[:2])))
    model = classifier.load()
    (found,), z = model.assess([row]), model.scaler.transform(classifier.views([row])[0])
    j = list(descriptors.LABELS.values()).index(found.drivers[0][0])
    rest = sum(push for _, _, push in found.drivers[3:])
    return [
        Step(
            Table.from_columns({"side": [1, 2], "value": classifier.views([row])[0, :, j], "z": z[:, j]}),
            {"descriptor": found.drivers[0][0]},
        ),
        Step(
            Table.from_columns(
                {"term": ["z", "√(1 + z²)"], "value": classifier.terms(z[None])[0, j]}
                | {"mean in training": model.centre[j], "weight": model.weights[j]}
            )
        ),
        Step(
            Table.from_records(
                {"part": name, "log odds": push}
                for name, _, push in [
                    *found.drivers[:3],
                    ("all others", 0, rest),
                    ("baseline", 0, model.baseline),
                ]
            ),
            {"probability": found.probability},
        ),
    ]


PAGES = [
    Page(
        "interface-model",
        140,
        ["structure.classification.descriptors", "structure.classification.classifier", "models.logistic"],
        interface_model,
    ),
]
