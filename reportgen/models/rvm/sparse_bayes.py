"""Sparse Bayesian logistic regression by fast marginal-likelihood maximisation (Tipping and Faul 2003).

The score is y = Σ μ·φ over a bias and the kernel's columns φ, and σ(y) is the probability of the positive
class. Each weight μ has a Gaussian prior of its own variance v, which is 1/α in the paper. The variances are
chosen to maximise the marginal likelihood, and most come out as exactly 0, which removes their columns.

Each round finds the most probable weights and replaces the likelihood by a Gaussian there (`laplace`),
shortlists the unused columns that promise most, and sets one variance at a time to its best value (`moves`).
The search ends with a round in which no move is worth making. Arrays hold a batch of problems along their
first axis.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.batches import select
from reportgen.models.logistic import score_error
from reportgen.models.precision import SCORE_ERROR, tie_breakers
from reportgen.models.rvm.laplace import (
    KernelColumns,
    Laplace,
    imitate,
    laplace,
    promise,
    safe_variance,
    sparsity_and_quality,
)
from reportgen.models.rvm.moves import LEAST_GAIN, Moves, best_moves, damped, next_pace

# The bias is always present, under a prior too wide to matter.
BIAS_VARIANCE = 1e6
SHORTLIST = 16
# The approximation shifts with every round, so a column could be added and deleted for ever.
MAX_ENTRIES = 3
MAX_ROUNDS = 2000


class Certificate(NamedTuple):
    iterations: int
    log_evidence: float
    largest_gain: float  # that any further move promises
    converged: bool
    score_error: float | None = None  # a bound for the training rows, given the variances


class Solution(NamedTuple):
    rows: np.ndarray  # whose kernel columns are kept
    weights: np.ndarray
    variances: np.ndarray
    bias: float
    trace: np.ndarray  # the log marginal likelihood at each round
    certificate: Certificate


class Problems(NamedTuple):
    """Those of a batch that are still being solved."""

    numbers: np.ndarray  # in the batch
    kernel: KernelColumns
    positive: np.ndarray
    row_weight: np.ndarray
    entries: np.ndarray  # how often each row's column has entered the model


class Basis(NamedTuple):
    """The columns of the models, as problems × slots. Slot 0 is the bias; an empty slot has variance 0."""

    rows: np.ndarray  # the training row whose kernel column a slot holds
    columns: np.ndarray
    variances: np.ndarray
    start: np.ndarray  # where the search for the mode begins
    pace: np.ndarray

    @classmethod
    def of_bias(cls, problems: int, rows: int) -> "Basis":
        zeros = np.zeros((problems, 1))
        return cls(zeros.astype(int), np.ones((problems, 1, rows)), zeros + BIAS_VARIANCE, zeros, zeros)

    def extended(self, rows: np.ndarray, columns: np.ndarray) -> "Basis":
        """With further slots, of variance 0."""
        zeros = np.zeros(rows.shape)
        return Basis(*map(np.hstack, zip(self, (rows, columns, zeros, zeros, zeros))))

    def moved(self, moves: Moves) -> "Basis":
        pace = next_pace(self.variances, moves.variances, self.pace)
        # The approximation's own mean starts the next search for the mode.
        # eq: u_m = sqrt{v_m} Q_m
        start = np.sqrt(moves.variances) * moves.quality
        return self._replace(variances=damped(self.variances, moves.variances, pace), start=start, pace=pace)

    def compacted(self, problems: np.ndarray) -> "Basis":
        """Of these problems alone, with as few empty slots as they allow."""
        used = self.variances[problems] > 0
        slots = np.argsort(~used, axis=1, kind="stable")[:, : used.sum(axis=1).max()]
        return select(self, (problems[:, None], slots))


def may_enter(basis: Basis, entries: np.ndarray) -> np.ndarray:
    """Which rows' columns are neither in the model nor barred from it."""
    allowed = entries < MAX_ENTRIES
    problem, slot = np.nonzero(basis.variances[:, 1:])
    allowed[problem, basis.rows[problem, slot + 1]] = False
    return allowed


def shortlist(promises: np.ndarray) -> np.ndarray:
    """The rows that promise most, in ascending order."""
    length = min(SHORTLIST, promises.shape[1])
    untied = (promises + 1e-30) * tie_breakers(np.arange(promises.shape[1]))
    return np.sort(np.argpartition(untied, -length, axis=1)[:, -length:], axis=1)


def one_round(problems: Problems, basis: Basis, fit: Laplace) -> tuple[Basis, Moves]:
    """The basis with the shortlist added to it, and the best moves among all those columns."""
    allowed = may_enter(basis, problems.entries)
    listed = shortlist(promise(problems.kernel, fit) * allowed)
    movable = np.hstack([basis.variances > 0, np.take_along_axis(allowed, listed, axis=1)])
    movable[:, 0] = False
    basis = basis.extended(listed, problems.kernel.columns(listed))
    G, R = imitate(basis.columns, fit)
    S, Q = sparsity_and_quality(G, R, fit)
    return basis, best_moves(S, Q, basis.variances, safe_variance(R), movable, basis.rows)


def count_entries(entries: np.ndarray, basis: Basis, moves: Moves) -> None:
    problem, slot = np.nonzero((basis.variances == 0) & (moves.variances > 0))
    entries[problem, basis.rows[problem, slot]] += 1


def solution(basis: Basis, fit: Laplace, trace: list[float], largest_gain: float) -> Solution:
    """Of one problem."""
    kept = np.flatnonzero(basis.variances)
    # eq: μ_m = sqrt{v_m} u_m
    mu = np.sqrt(basis.variances[kept]) * fit.mode[kept]
    error = float(score_error(fit.whitening @ fit.design, fit.decrement))
    converged = largest_gain < LEAST_GAIN and error <= SCORE_ERROR
    certificate = Certificate(len(trace), trace[-1], largest_gain, converged, error)
    columns = kept[1:]
    return Solution(
        basis.rows[columns], mu[1:], basis.variances[columns], mu[0], np.array(trace), certificate
    )


def maximise_evidence(kernel: KernelColumns, positive: np.ndarray, row_weight: np.ndarray) -> list[Solution]:
    """Fit each problem of a batch. Both arrays are problems × rows; a row of weight 0 takes no part."""
    entries = np.where(row_weight > 0, 0, MAX_ENTRIES)
    problems = Problems(np.arange(len(positive)), kernel, positive, row_weight, entries)
    basis = Basis.of_bias(*positive.shape)
    traces: list[list[float]] = [[] for _ in positive]
    solutions = {}
    for round_number in range(1, MAX_ROUNDS + 1):
        fit = laplace(basis.columns, basis.variances, problems.positive, problems.row_weight, basis.start)
        basis, moves = one_round(problems, basis, fit)
        count_entries(problems.entries, basis, moves)
        finished = (moves.variances == basis.variances).all(axis=1) | (round_number == MAX_ROUNDS)
        for i, number in enumerate(problems.numbers):
            traces[number].append(fit.log_evidence.item(i))
            if finished[i]:
                gain = moves.largest_gain.item(i)
                solutions[number] = solution(select(basis, i), select(fit, i), traces[number], gain)
        if finished.all():
            break
        going = np.flatnonzero(~finished)
        problems, basis = select(problems, going), basis.moved(moves).compacted(going)
    return [solutions[number] for number in range(len(positive))]
