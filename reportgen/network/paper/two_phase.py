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

from collections.abc import Iterator, Sequence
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


def _holders(sets: Indices, proteins: Indices, pairs: Indices, n: int) -> Iterator[tuple[Indices, Indices]]:
    """Batches of (group, candidate): group p holds `proteins[p]`, and the groups after those hold `pairs`."""
    group = np.full(n, -1)
    group[proteins] = np.arange(len(proteins))
    for start in range(0, len(sets), CANDIDATES_AT_ONCE):
        members = sets[start : start + CANDIDATES_AT_ONCE].T
        wanted = (group >= 0)[members]
        rows = [np.flatnonzero(column) for column in wanted]
        groups = [group[column[found]] for column, found in zip(members, rows)]
        for a, b in combinations(range(len(members)), 2):
            both = np.flatnonzero(wanted[a] & wanted[b])
            pair = locate(pairs, pair_keys(members[a, both], members[b, both], n))
            rows.append(both[pair >= 0])
            groups.append(pair[pair >= 0] + len(proteins))
        owner = np.concatenate(groups).astype(np.min_scalar_type(len(proteins) + len(pairs)))
        order = np.argsort(owner, kind="stable")
        yield owner[order], np.concatenate(rows)[order] + start


def neighbour_means(fits: Fits, everything: Candidates, sets: Indices) -> tuple[Floats, Indices]:
    """The three means of each of `sets` under each machine (machines × sets × 3), and each set's |N(x)|."""
    size, n = sets.shape[1], int(everything.sets.max()) + 1
    proteins, member = np.unique(sets, return_inverse=True)
    keys = np.stack([pair_keys(sets[:, a], sets[:, b], n) for a, b in combinations(range(size), 2)], axis=1)
    pairs, pair = np.unique(keys, return_inverse=True)

    # Five sums for each protein and each pair of an example: of y where positive and where negative, and the
    # counts of positive, negative and all scores.
    sums = np.zeros((5, len(fits.weights), len(proteins) + len(pairs)))
    step = max(SCORES_AT_ONCE // len(fits.weights), 16)
    for groups, holders in _holders(everything.sets, proteins, pairs, n):
        sums[4] += np.bincount(groups, minlength=sums.shape[2])
        for start in range(0, len(holders), step):
            group, rows = groups[start : start + step], holders[start : start + step]
            y = fits.scores(everything.features.take(rows, axis=0), everything.composition[rows])
            first = run_starts(group)
            terms = (np.maximum(y, 0), np.minimum(y, 0), y > 0, y < 0)
            # eq: S_i = ∑_{x ∋ i} term(x),  S_{i j} = ∑_{x ∋ i, j} term(x)
            sums[:4, :, group[first]] += [np.add.reduceat(term, first, axis=1) for term in terms]

    single = sum(sums[:, :, column] for column in member.reshape(sets.shape).T)
    double = sum(sums[:, :, column] for column in pair.reshape(keys.shape).T + len(proteins))
    # eq: ∑_{N({i, j, k})} = S_i + S_j + S_k − S_{i j} − S_{i k} − S_{j k}
    # eq: ∑_{N({i, j})} = S_i + S_j − 2 S_{i j}
    above, below, count_above, count_below, count = np.asarray(single - (1 if size == 3 else 2) * double)

    def mean(total: Floats, terms: Floats) -> Floats:
        """The mean of no terms is 0."""
        return np.divide(total, terms, out=np.zeros_like(total), where=terms > 0)

    # eq: f_p(x) = mean { y(x′) : x′ ∈ N(x), y(x′) > 0 }
    positive = mean(above, count_above)
    # eq: f_n(x) = mean { y(x′) : x′ ∈ N(x), y(x′) < 0 }
    negative = mean(below, count_below)
    # eq: f_a(x) = mean { y(x′) : x′ ∈ N(x) }
    overall = mean(above + below, count)
    return np.stack([positive, negative, overall], axis=2), count[0].astype(np.intp)


def second_features(fits: Fits, everything: Candidates, examples: Candidates) -> list[Floats]:
    """The eleven features of the examples, under each machine of phase one."""
    own = fits.scores(examples.features, examples.composition)
    means = neighbour_means(fits, everything, examples.sets)[0]
    # eq: f^{(2)}(x) = (F1, …, F7, y(x), f_p(x), f_n(x), f_a(x))
    return [np.column_stack([examples.features, y, three]) for y, three in zip(own, means)]
