"""What a run of `complex_classification` says in words: its finding, claims and departures."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from reportgen.core.tables.table import Table
from reportgen.experiments.complex_classification.settings import PAPER_NEGATIVES, Settings
from reportgen.network.graph import Indices
from reportgen.network.paper.candidates import Examples
from reportgen.results.sentences import Claim, verdict

NOUNS = {2: "dimer", 3: "trimer"}
Model = tuple[str, float]  # a method and its alpha


class Design(NamedTuple):
    """What is compared, and on which examples."""

    examples: Examples
    sets: Indices  # the positives, then every negative
    negatives: int  # drawn for each repeat
    balanced: bool
    methods: list[str]
    alphas: list[float]

    @property
    def models(self) -> list[Model]:
        return [(method, alpha) for alpha in self.alphas for method in self.methods]


def name(model: Model) -> str:
    return f"{model[0].upper()} at α = {model[1]:g}"


def _interval(row: dict[str, Any]) -> str:
    mean, low, high = (f"{round(row[key], 3) + 0.0:+.3f}" for key in ("difference", "low", "high"))
    return f"{mean} (95% interval {low} to {high})".replace("-", "−")


def claims(differences: Table) -> Iterator[Claim]:
    """A claim holds if every interval is on its side of zero, and partly if some mean is."""
    for claim, sign, where in (
        (
            "A second phase with an SVM raises the F-measure.",
            1,
            {"method": "svm+svm", "against_method": "svm"},
        ),
        ("A second phase with an RVM lowers it.", -1, {"method": "svm+rvm", "against_method": "svm"}),
        (
            "The two-phase SVM gains from the domain composition kernel.",
            1,
            {"method": "svm+svm", "against_method": "svm+svm", "against_alpha": 0},
        ),
    ):
        if evidence := list(differences.where(**where).records()):
            clear = all(min(sign * row["low"], sign * row["high"]) > 0 for row in evidence)
            leaning = any(sign * row["difference"] > 0 for row in evidence)
            found = " ".join(f"{row['comparison']}: {_interval(row)}." for row in evidence)
            yield Claim("trimers", claim, found, verdict(clear, leaning), "differences")


def premise(found: Examples) -> Claim:
    """The paper leaves out the trimers that are not connected, which costs little only if they are few."""
    share = found.connected / found.known
    return Claim(
        "trimers",
        "Over nine in ten known trimers are connected in the network, and so can be found at all.",
        f"{found.connected:,} of {found.known:,} are; the paper has 80 of 87.",
        verdict(share > 0.9, share > 0.5),
        "counts",
    )


def departures(settings: Settings, design: Design) -> Iterator[str]:
    found = design.examples
    if settings.size == 2:
        yield "The paper studies trimers. Dimers take the features and examples of its predecessor."
    elif removed := found.inside_larger - len(found.negatives):
        yield (
            f"The {found.inside_larger:,} candidates inside larger complexes include known trimers "
            f"({removed:,}). The paper does not remove them; here they are never drawn as negatives."
        )
    if settings.negatives not in ("all", design.negatives):
        yield f"The pool holds only {design.negatives:,} negatives, so every repeat uses all of them."
    elif design.negatives != PAPER_NEGATIVES:
        yield f"Each repeat uses {design.negatives:,} negatives; the paper draws {PAPER_NEGATIVES}."
    scaling = "standardised on the training fold" if settings.standardise else "not scaled"
    weights = "the two classes weigh the same" if design.balanced else "every example weighs the same"
    yield (
        f"The paper states no cost C, scaling or class weights. Here C = {settings.C:g}, the features are "
        f"{scaling}, and {weights}."
    )
    yield (
        "Where the paper's text leaves a feature open, the authors' later code for dimers is followed: F6 "
        "and F7 count repeated domains, a composition is a set of families, and proteins with none are equal."
    )
    yield "The SVM and the RVM are this project's own solvers, where the paper ran libsvm and SparseBayes."
    yield "Folds are stratified, and differences between methods have intervals; the paper reports means."
    if not settings.domains:
        yield "No domains were given, so F6 and F7 are 0 and all candidates have the same composition."


def finding(design: Design, leader: Model, f_measure: float, differences: Table) -> str:
    text = (
        f"On {len(design.examples.positives):,} known {NOUNS[design.sets.shape[1]]}s and "
        f"{design.negatives:,} sets from inside larger complexes, {name(leader)} reaches an F-measure of "
        f"{f_measure:.3f}"
    )
    if not differences.rows:
        return f"{text}."
    text += f", the highest of {len(design.models)} models."
    if clear := [row for row in differences.records() if row["low"] > 0 or row["high"] < 0]:
        row = max(clear, key=lambda row: abs(row["difference"]))
        return f"{text} The largest clear difference is {row['comparison']}: {_interval(row)}."
    return f"{text} None of the paired differences between them is clear of zero."
