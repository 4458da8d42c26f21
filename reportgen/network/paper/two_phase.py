"""Two-phase learning: a candidate is judged together with the candidates that overlap it.

Small complexes rarely share a protein. Phase one fits an SVM to the seven features and gives every candidate
of the network a score y. Phase two adds four features to each example: its own score, and the means of the
positive, the negative and all scores over its neighbours N(x), the other candidates that share a protein with
it. A second SVM or an RVM is fitted to the eleven. Both phases are fitted to the training fold alone; the
labels of the neighbours are never used.

An example has thousands of neighbours, and none is left out. Let `S_i` be a sum over all candidates that hold
protein i, and `S_ij` one over those that hold both i and j. In the sum of a trimer's three `S_i`, a candidate
that shares one protein with it appears once, one that shares two appears twice, and the trimer itself three
times. In the sum of its three `S_ij` they appear never, once and three times. The difference therefore counts
each neighbour once and the trimer not at all. A dimer is the only candidate with both its proteins, and
appears twice.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.models.kernel.machine import KernelMachine, fit_all
from reportgen.models.scaling import Scaler
from reportgen.network.graph import Floats, Indices, Network, locate, pair_keys
from reportgen.network.paper.candidates import connected_sets
from reportgen.network.paper.domain_kernel import composition_classes, protein_classes
from reportgen.network.paper.features import Features

# Scores of exactly 0 are common in an unweighted network. Rounding error must not give them a sign.
ZERO = 1e-6
SCORES_AT_ONCE = 1 << 16
CANDIDATES_AT_ONCE = 1 << 21


class Candidates(NamedTuple):
    """Row by row: the proteins, the seven features and the composition class."""

    sets: Indices
    features: Floats
    composition: Indices


def describe(
    network: Network, domains: Sequence[Sequence[str]], size: int, examples: Indices
) -> tuple[Candidates, Candidates]:
    """The examples, and every candidate of the network.

    Only classes that some example has can get a weight, so those are numbered from 0, and all the
    others share the next number.
    """
    features = Features(network, np.array([len(hits) for hits in domains]), size)
    classes = protein_classes(domains)
    known = np.unique(composition_classes(classes, examples))

    def described(sets: Indices) -> Candidates:
        blocks = np.array_split(sets, 1 + len(sets) // CANDIDATES_AT_ONCE)
        composition = np.concatenate([locate(known, composition_classes(classes, block)) for block in blocks])
        composition[composition < 0] = len(known)
        return Candidates(sets, features(sets), composition)

    return described(examples), described(connected_sets(network, size))


class Fits(NamedTuple):
    """Linear-kernel machines, one per row of `weights`, on unscaled features."""

    weights: Floats
    offsets: Floats  # bias included, by composition class; the last serves all later ones

    @classmethod
    def joined(cls, many: Iterable["Fits"]) -> "Fits":
        return cls(*map(np.concatenate, zip(*many)))

    def scores(self, features: Floats, composition: Indices) -> Floats:
        """y of each candidate (columns) under each machine (rows).

        With the kernel ⟨f, f′⟩ + α·Kc, the sum over the training examples collapses into one weight vector
        and one offset per composition class, so a candidate costs a few multiplications.
        """
        # eq: y(x) = ∑_i β_i (⟨f(x_i), f(x)⟩ + α K_c(x_i, x)) + b
        # eq: = ⟨w, f(x)⟩ + u_{g(x)} + b
        y = self.weights @ features.T
        y += self.offsets.take(composition, axis=1, mode="clip")
        return y


def fit(
    model: KernelMachine,
    features: Sequence[Floats],
    composition: Indices,
    labels: Indices,
    training: Sequence[Indices],
    standardise: bool,
) -> tuple[Fits, list[KernelMachine]]:
    """One machine per fold, from that fold's `features` and its `training` rows."""
    columns = features[0].shape[1]
    unscaled = Scaler(np.zeros(columns), np.ones(columns))
    scalers = [Scaler.fit(X[rows]) if standardise else unscaled for X, rows in zip(features, training)]
    sets = [
        (s.transform(X[rows]), labels[rows], composition[rows])
        for s, X, rows in zip(scalers, features, training)
    ]
    machines = fit_all(model, sets)
    weights, offsets = np.empty((len(sets), columns)), np.zeros((len(sets), composition.max() + 2))
    for k, (machine, scaler) in enumerate(zip(machines, scalers)):
        # Scaling is linear, so it moves into the weights and the bias.
        weights[k] = machine.coef_ / scaler.scale
        offsets[k, machine.composition_classes_] = machine.composition_weights_
        offsets[k] += machine.intercept_ - weights[k] @ scaler.mean
    return Fits(weights, offsets), machines


class Groups(NamedTuple):
    """The proteins of some sets and then their pairs, numbered in one run. Each group has a sum S."""

    proteins: Indices
    pairs: Indices  # as keys
    of_members: Indices  # sets × members: the group of each
    of_pairs: Indices  # sets × pairs of members

    @classmethod
    def of(cls, sets: Indices, n: int) -> "Groups":
        """`n` is above the number of every protein."""
        keys = np.stack([pair_keys(i, j, n) for i, j in combinations(sets.T, 2)], axis=1)
        proteins, pairs = np.unique(sets), np.unique(keys)
        return cls(proteins, pairs, proteins.searchsorted(sets), len(proteins) + pairs.searchsorted(keys))

    def holders(self, candidates: Indices, n: int) -> tuple[Indices, Indices]:
        """Each group beside each row of `candidates` that holds it, in the order of the groups."""
        members = list(zip(candidates.T, locate(self.proteins, np.arange(n))[candidates.T]))
        rows = [np.flatnonzero(group >= 0) for _, group in members]
        groups = [group[found] for (_, group), found in zip(members, rows)]
        for (i, of_i), (j, of_j) in combinations(members, 2):
            both = np.flatnonzero((of_i >= 0) & (of_j >= 0))
            pair = locate(self.pairs, pair_keys(i[both], j[both], n))
            rows.append(both[pair >= 0])
            groups.append(len(self.proteins) + pair[pair >= 0])
        group = np.concatenate(groups).astype(np.min_scalar_type(len(self.proteins) + len(self.pairs)))
        order = np.argsort(group, kind="stable")
        return group[order], np.concatenate(rows)[order]


def terms(y: Floats) -> tuple[np.ndarray, ...]:
    """What a candidate adds to the sums of the positive and the negative scores, and to their counts."""
    # eq: term(x) = (max(y, 0),  min(y, 0),  [y > 0],  [y < 0])
    return np.maximum(y, 0), np.minimum(y, 0), y > ZERO, y < -ZERO


def group_sums(fits: Fits, everything: Candidates, groups: Groups, n: int) -> tuple[Floats, Indices]:
    """The sums S of the four terms, as terms × machines × groups, and how many candidates hold each group."""
    count = len(groups.proteins) + len(groups.pairs)
    sums, sizes = np.zeros((4, len(fits.weights), count)), np.zeros(count, np.intp)
    step = max(SCORES_AT_ONCE // len(fits.weights), 16)
    for offset in range(0, len(everything.sets), CANDIDATES_AT_ONCE):
        held, holders = groups.holders(everything.sets[offset : offset + CANDIDATES_AT_ONCE], n)
        sizes += np.bincount(held, minlength=count)
        for start in range(0, len(holders), step):
            group, rows = held[start : start + step], offset + holders[start : start + step]
            y = fits.scores(everything.features.take(rows, axis=0), everything.composition[rows])
            first = run_starts(group)
            # eq: S_i = ∑_{x ∋ i} term(x),  S_{i j} = ∑_{x ∋ i, j} term(x)
            sums[:, :, group[first]] += [np.add.reduceat(term, first, axis=1) for term in terms(y)]
    return sums, sizes


def over_neighbours(S: np.ndarray, groups: Groups) -> np.ndarray:
    """From a sum for each group, along the last axis, to the sum over each set's neighbours."""
    single = np.sum([S[..., group] for group in groups.of_members.T], axis=0)
    double = np.sum([S[..., group] for group in groups.of_pairs.T], axis=0)
    # eq: ∑_{N({i, j, k})} = S_i + S_j + S_k − S_{i j} − S_{i k} − S_{j k}
    # eq: ∑_{N({i, j})} = S_i + S_j − 2 S_{i j}
    return single - double if groups.of_members.shape[1] == 3 else single - 2 * double


def _mean(total: Floats, count: np.ndarray) -> Floats:
    """The mean of no terms is 0."""
    return np.divide(total, count, out=np.zeros_like(total), where=count > 0)


def neighbour_means(fits: Fits, everything: Candidates, sets: Indices) -> tuple[Floats, Indices]:
    """The three means of each of `sets` under each machine (machines × sets × 3), and each set's |N(x)|."""
    n = int(everything.sets.max()) + 1
    groups = Groups.of(sets, n)
    sums, sizes = group_sums(fits, everything, groups, n)
    above, below, count_above, count_below = over_neighbours(sums, groups)
    count = over_neighbours(sizes, groups)
    # eq: f_p(x) = mean { y(x′) : x′ ∈ N(x), y(x′) > 0 }
    positive = _mean(above, count_above)
    # eq: f_n(x) = mean { y(x′) : x′ ∈ N(x), y(x′) < 0 }
    negative = _mean(below, count_below)
    # eq: f_a(x) = mean { y(x′) : x′ ∈ N(x) }
    overall = _mean(above + below, count)
    return np.stack([positive, negative, overall], axis=2), count


def second_features(fits: Fits, everything: Candidates, examples: Candidates) -> list[Floats]:
    """The eleven features of the examples, under each machine of phase one."""
    own = fits.scores(examples.features, examples.composition)
    means = neighbour_means(fits, everything, examples.sets)[0]
    # eq: f^{(2)}(x) = (F1, …, F7, y(x), f_p(x), f_n(x), f_a(x))
    return [np.column_stack([examples.features, y, three]) for y, three in zip(own, means)]
