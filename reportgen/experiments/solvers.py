"""The evidence that a run's SVMs and RVMs converged."""

from collections.abc import Sequence

from reportgen.models.rvm import sparse_bayes
from reportgen.models.svm import programme
from reportgen.results.records import Certificate


def of_svms(fits: Sequence[programme.Certificate]) -> list[Certificate]:
    gaps = [fit.gap / fit.objective for fit in fits]
    return [Certificate.of("svm", "duality_gap", gaps, programme.TOLERANCE)]


def of_rvms(fits: Sequence[sparse_bayes.Certificate], trace: Sequence[float]) -> list[Certificate]:
    """`trace` is one fit's log marginal likelihood, step by step."""
    gains = [fit.largest_gain for fit in fits]
    return [Certificate.of("rvm", "largest_gain", gains, sparse_bayes.LEAST_GAIN, trace)]
