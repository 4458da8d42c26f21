"""The keys of `kind: complex-classification`."""

from dataclasses import dataclass
from typing import Literal

from reportgen.experiments import network_inputs
from reportgen.spec.schema import Source, key

Method = Literal["svm", "svm+svm", "svm+rvm"]
PAPER_NEGATIVES = 100


@dataclass(frozen=True, kw_only=True)
class Settings(network_inputs.NetworkSettings):
    complexes: Source = key("The known complexes")
    size: int = key("3 for trimers, 2 for dimers", 3, low=2, high=3)
    methods: tuple[Method, ...] = key(
        "Phase one alone, or with a second SVM or RVM", ("svm", "svm+svm", "svm+rvm")
    )
    alpha: tuple[float, ...] = key(
        "Weights of the domain composition kernel to compare", (0.0, 0.5), low=0, high=1e6
    )
    C: float = key("The SVMs' cost of a row inside the margin", 1.0, low=1e-6, high=1e6)
    standardise: bool = key("Scale each feature by the training fold's mean and deviation", False)
    balanced: bool | None = key(
        "Weigh the classes equally; by default if there are over 100 negatives and over 5 per positive",
        None,
    )
    negatives: int | Literal["all"] = key("Negative examples drawn for each repeat", PAPER_NEGATIVES, low=2)
    folds: int = key("Folds of the stratified cross-validation", 10, low=2)
    repeats: int = key("Repeats, each with new negatives and folds", 10, low=1, high=1000)
    seed: int = key("Random seed for the negatives and the folds", 0, low=0)
