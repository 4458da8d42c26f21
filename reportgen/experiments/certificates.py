"""The evidence that a run's SVMs and RVMs converged."""

from collections.abc import Sequence

from reportgen.models import qp, sparse_bayes
from reportgen.results import Certificate


def of_svms(fits: Sequence[qp.Certificate]) -> list[Certificate]:
    gap, breach = max(fit.gap / fit.objective for fit in fits), max(fit.kkt_residual for fit in fits)
    return [
        Certificate("svm", "duality gap, as a share of the objective", gap, qp.TOLERANCE, len(fits)),
        Certificate("svm", "largest breach of the KKT conditions", breach, None, len(fits)),
    ]


def of_rvms(fits: Sequence[sparse_bayes.Certificate], trace: Sequence[float]) -> list[Certificate]:
    """`trace` is one fit's log marginal likelihood, step by step."""
    quantity = "gain in log marginal likelihood that any further move promises"
    gain = max(fit.largest_gain for fit in fits)
    return [Certificate("rvm", quantity, gain, sparse_bayes.LEAST_GAIN, len(fits), trace)]
