"""The interface model answers two questions: is an interface real, and if so, is it obligate or transient?

Each question has its own scorer, fitted to the rows whose labels answer it. A saved scorer names its
descriptors, and a descriptor never changes its definition, so a saved model keeps its answers.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reportgen.core import versioned
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike, bundled, write_atomic
from reportgen.core.tables.table import plain
from reportgen.models.checks import stored_array
from reportgen.structure.classification import crystal_contacts, curves, descriptors
from reportgen.structure.classification.crystal_contacts import Mixture
from reportgen.structure.classification.curves import Curves, Examples
from reportgen.structure.classification.descriptors import Rows
from reportgen.structure.classification.labels import BIOLOGICAL, CRYSTAL, OBLIGATE, TRANSIENT

HOLDS = "an interface model"
BUNDLED = "interface_model.json"
DECIMALS = 4  # of a probability
# None of these compares one side with the other, so none can tell that they are equal.
OBLIGATE_DESCRIPTORS = (
    *("area", "hydrophobic_area", "area_per_residue"),
    *("polar", "ionic", "backbone", "aromatic", "small", "net_charge", "loop"),
    *("sealed", "cavities", "stickiness", "thickness", "support"),
    *("size", "exposure", "surface_aliphatic", "surface_aromatic", "surface_acidic"),
    *("small_content", "cysteine_content"),
    *("packing", "apolar_contacts", "hydrophobic_contacts", "backbone_contacts"),
    *("hydrogen_bonds", "charge_repulsion"),
)


class Driver(NamedTuple):
    descriptor: str
    value: float  # the mean over the sides
    contribution: float  # to the log odds


class Answer(NamedTuple):
    """One scorer's view of one interface."""

    probability: float | None
    drivers: list[Driver]  # strongest first
    unusual: list[str]  # the descriptors that lie outside the training data


class Assessment(NamedTuple):
    call: str  # `CRYSTAL`, or else the kind
    probability: float | None  # of obligate, against transient
    biological: float | None  # the probability that the interface is no crystal contact
    kind: str  # the call if the interface is known to be real
    drivers: list[Driver]
    biological_drivers: list[Driver]
    unusual: list[str]

    @property
    def unlike_training(self) -> bool:
        return bool(self.unusual)


class Model(NamedTuple):
    """A scorer is None if the training labels did not answer its question."""

    obligate: Curves | None
    biological: Mixture | None
    cut: float  # the probability of biological under which the call is `CRYSTAL`
    saw_transient_homomer: bool

    def assess(self, rows: Rows) -> list[Assessment]:
        return list(map(self._assessment, _answers(self.obligate, rows), _answers(self.biological, rows)))

    def _assessment(self, obligate: Answer, real: Answer) -> Assessment:
        if obligate.probability is None:
            kind = BIOLOGICAL
        else:
            kind = OBLIGATE if obligate.probability >= 0.5 else TRANSIENT
        call = CRYSTAL if real.probability is not None and real.probability < self.cut else kind
        # The scorer of obligate has seen no crystal contact, so it is no news that one is unlike its data.
        unusual = real.unusual if call == CRYSTAL else list(dict.fromkeys(obligate.unusual + real.unusual))
        return Assessment(
            call, obligate.probability, real.probability, kind, obligate.drivers, real.drivers, unusual
        )


def _answers(scorer: Curves | Mixture | None, rows: Rows) -> list[Answer]:
    if scorer is None or not len(rows):
        return [Answer(None, [], []) for _ in rows]
    names, means = np.array(scorer.descriptors), descriptors.views(rows, scorer.descriptors).mean(axis=1)
    columns = scorer.probability(rows), means, scorer.contributions(rows), scorer.unusual(rows)
    answers = []
    for probability, values, contributions, unusual in zip(*columns):
        drivers = map(Driver, scorer.descriptors, values.tolist(), contributions.tolist())
        strongest = sorted(drivers, key=lambda driver: -round(abs(driver.contribution), 9))
        answers.append(Answer(round(float(probability), DECIMALS), strongest, names[unusual].tolist()))
    return answers


def fit(rows: Rows, labels: ArrayLike, families: ArrayLike, homomer: ArrayLike, seed: int = 0) -> Model:
    """Fit each scorer for which the labels have two families on either side of its question."""
    examples = Examples(rows, np.asarray(labels), np.asarray(families), np.asarray(homomer, bool))
    obligate, (biological, cut) = _fit_obligate(examples, seed), crystal_contacts.fit(examples, seed)
    if obligate is None and biological is None:
        cause = (
            "a model needs two families of obligate interfaces and two of transient, "
            "or two of crystal contacts and two of real interfaces"
        )
        raise InputError(cause, "Label more")
    return Model(
        obligate, biological, round(cut, DECIMALS), bool(examples.homomer[examples.labels == TRANSIENT].any())
    )


def _fit_obligate(examples: Examples, seed: int) -> Curves | None:
    obligate, transient = examples.labels == OBLIGATE, examples.labels == TRANSIENT
    if not examples.enough(obligate, transient):
        return None
    known, names = obligate | transient, descriptors.measured(examples.rows, OBLIGATE_DESCRIPTORS)
    return curves.fit(examples.take(known), obligate[known], names, seed)[0]


def completed(model: Model) -> Model:
    """With the bundled scorer of obligate against transient, if the model has none of its own."""
    return model._replace(obligate=model.obligate or load().obligate)


def save(model: Model, path: PathLike) -> None:
    write_atomic(path, versioned.encode(HOLDS, plain(model)))


def load(path: PathLike | None = None) -> Model:
    """A saved model; by default the bundled one."""
    source = bundled(BUNDLED) if path is None else path

    def restore(saved: versioned.Payload) -> Model:
        obligate = None if saved["obligate"] is None else Curves.from_dict(saved["obligate"])
        biological = None if saved["biological"] is None else Mixture.from_dict(saved["biological"])
        scorers = [scorer for scorer in (obligate, biological) if scorer]
        if not scorers:
            raise ValueError("it has no scorer")
        if any(name not in descriptors.ALL for scorer in scorers for name in scorer.descriptors):
            cause = "was fitted to other descriptors than this release computes"
            raise InputError(cause, "Upgrade reportgen, or fit the model again", source)
        cut = float(stored_array(saved["cut"], ()))
        return Model(obligate, biological, cut, bool(saved["saw_transient_homomer"]))

    return versioned.load(source, HOLDS, restore, _from_format_1)


def _from_format_1(saved: versioned.Payload) -> versioned.Payload:
    """Such a model is one scorer, of obligate against transient."""
    names = [descriptors.RENAMED.get(name, name) for name in saved["descriptors"]]
    return {
        "obligate": saved | {"descriptors": names},
        "biological": None,
        "cut": 0.0,
        "saw_transient_homomer": False,
    }
