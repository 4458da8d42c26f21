"""The evidence that a run's SVMs and RVMs converged."""

from collections.abc import Sequence

from reportgen.models.rvm import sparse_bayes
from reportgen.models.svm import programme
from reportgen.results.sentences import Certificate


def of_svms(fits: Sequence[programme.Certificate]) -> list[Certificate]:
    gaps, breaches = [fit.gap / fit.objective for fit in fits], [fit.kkt_residual for fit in fits]
    return [
        Certificate.of("svm", "duality gap, as a share of the objective", gaps, programme.TOLERANCE),
        Certificate.of("svm", "largest breach of the KKT conditions", breaches, None),
    ]


def of_rvms(fits: Sequence[sparse_bayes.Certificate], trace: Sequence[float]) -> list[Certificate]:
    """`trace` is one fit's log marginal likelihood, step by step."""
    quantity = "gain in log marginal likelihood that any further move promises"
    gains = [fit.largest_gain for fit in fits]
    return [Certificate.of("rvm", quantity, gains, sparse_bayes.LEAST_GAIN, trace)]
