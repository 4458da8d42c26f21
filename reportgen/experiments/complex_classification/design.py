"""What a study compares, and on which examples. One that cannot run is refused here, before any fit."""

from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.experiments.complex_classification.settings import PAPER_NEGATIVES, Method, Settings
from reportgen.network.graph import Indices
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.paper import candidates

NOUNS = {2: "dimer", 3: "trimer"}
MAX_FITS = 100_000
MAX_HELD = 5_000_000  # examples × folds × values of alpha, whose features are held during one repeat


class Model(NamedTuple):
    method: Method
    alpha: float

    @property
    def column(self) -> str:
        return f"{self.method}_alpha_{self.alpha!r}"


class Design(NamedTuple):
    examples: candidates.Examples
    negatives: int  # drawn for each repeat
    balanced: bool  # whether the two classes weigh the same
    methods: tuple[Method, ...]
    alphas: tuple[float, ...]

    @property
    def positives(self) -> int:
        return len(self.examples.positives)

    @property
    def size(self) -> int:
        return self.examples.positives.shape[1]

    @property
    def sets(self) -> Indices:
        """The positives, then the whole pool of negatives."""
        return np.concatenate([self.examples.positives, self.examples.negatives])

    @property
    def models(self) -> list[Model]:
        return [Model(method, alpha) for alpha in self.alphas for method in self.methods]

    def fits(self, settings: Settings) -> int:
        """Phase one is fitted even if only a second phase is asked for."""
        return len({"svm", *self.methods}) * len(self.alphas) * settings.folds * settings.repeats


def _examples(settings: Settings, matched: MatchedNetwork) -> candidates.Examples:
    """Refuses a network with too many candidates, and a catalogue that gives too few examples."""
    noun, path = NOUNS[settings.size], settings.complexes.path
    try:
        candidates.count_paths(matched.network, settings.size)
        found = candidates.examples(matched.network, matched.complexes, settings.size)
    except InputError as error:
        raise InputError(error.cause, error.remedy, settings.networks[0].path) from error
    if not len(found.positives):
        cause = (
            f"no known {noun} is there to learn from: {found.known:,} are listed, and {found.connected:,} of "
            "them are connected in the network"
        )
        raise InputError(cause, "Check that the complexes belong to this network, or change `size`", path)
    for count, what, remedy in (
        (len(found.positives), f"positives (known {noun}s in the network)", "add known complexes"),
        (len(found.negatives), "negatives (sets inside larger complexes)", "add larger complexes"),
    ):
        if count < settings.folds:
            cause = f"there are fewer {what} than folds: {count} for {settings.folds}"
            raise InputError(cause, f"Lower `folds`, or {remedy}" if count > 1 else remedy.capitalize(), path)
    return found


def design_for(settings: Settings, matched: MatchedNetwork) -> Design:
    found = _examples(settings, matched)
    positives, pool = len(found.positives), len(found.negatives)
    negatives = pool if settings.negatives == "all" else min(settings.negatives, pool)
    if negatives < settings.folds:
        cause = f"there are fewer negatives than folds: {negatives} for {settings.folds}"
        raise InputError(cause, "Lower `folds`, or draw more `negatives`")
    # Unweighted, an SVM with far more negatives than positives does best to call everything negative.
    lopsided = negatives > max(PAPER_NEGATIVES, 5 * positives)
    balanced = lopsided if settings.balanced is None else settings.balanced
    design = Design(found, negatives, balanced, settings.methods, tuple(map(float, settings.alpha)))
    held = (positives + negatives) * settings.folds * len(design.alphas)
    if design.fits(settings) > MAX_FITS or held > MAX_HELD:
        raise InputError(
            f"the study is above the limit of {MAX_FITS:,} fits, or {MAX_HELD:,} examples × folds × alphas",
            "Lower `folds`, `repeats` or `negatives`, or compare fewer values of `alpha`",
        )
    return design
