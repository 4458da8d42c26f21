"""The evidence that a run's SVMs, RVMs and sparse discriminants converged."""

from collections.abc import Sequence

from reportgen.models import precision
from reportgen.models.discriminant import lasso, sparse_lda
from reportgen.models.rvm import moves, sparse_bayes
from reportgen.models.svm import programme
from reportgen.results.records import Certificate

TOLERANCES = {"certificates.*.trace.*": precision.TOLERANCE}  # for `Result.tolerances`


def of_svms(fits: Sequence[programme.Certificate]) -> list[Certificate]:
    gaps = [fit.gap / fit.objective for fit in fits]
    return [Certificate.of("svm", "duality_gap", gaps, programme.TOLERANCE)]


def of_rvms(fits: Sequence[sparse_bayes.Certificate], trace: Sequence[float]) -> list[Certificate]:
    """`trace` is one fit's log marginal likelihood, step by step."""
    gains = [fit.largest_gain for fit in fits]
    return [Certificate.of("rvm", "largest_gain", gains, moves.LEAST_GAIN, precision.rounded(trace).tolist())]


def of_sparse_ldas(fits: Sequence[sparse_lda.Alternation]) -> list[Certificate]:
    return [
        Certificate.of("rslda", "lasso_residual", [fit.residual for fit in fits], lasso.TOLERANCE),
        Certificate.of("rslda", "unsettled", [float(not fit.converged) for fit in fits], 0),
    ]
