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

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.models.batches import blocks
from reportgen.models.kernel.machine import KernelMachine, fit_all
from reportgen.models.scaling import Scaler
from reportgen.network.graph import Floats, Indices, Network, locate, pair_keys
from reportgen.network.paper.candidates import connected_blocks, connected_sets
from reportgen.network.paper.domain_kernel import composition_classes, protein_classes
from reportgen.network.paper.features import Features, domain_counts

# Scores of exactly 0 are common in an unweighted network. Rounding error must not give them a sign.
ZERO = 1e-6


class Candidates(NamedTuple):
    """Row by row: the proteins, the seven features and the composition class."""

    sets: Indices
    features: Floats
    composition: Indices


class Describer:
    """Gives any candidates of a network their features and composition classes.

    Only classes that some example has can get a weight, so those are numbered from 0, and all the others
    share the next number.
    """

    def __init__(self, features: Features, domains: Sequence[Sequence[str]], examples: Indices) -> None:
        self.features, self.classes = features, protein_classes(domains)
        self.known = np.unique(composition_classes(self.classes, examples))

    def __call__(self, sets: Indices) -> Candidates:
        number = locate(self.known, composition_classes(self.classes, sets))
        return Candidates(sets, self.features(sets), np.where(number >= 0, number, len(self.known)))

    def whole_network(self) -> Iterator[Candidates]:
        """Every candidate, a block at a time: a dense network has too many to hold."""
        return map(self, connected_blocks(self.features.network, self.features.size))


def describe(
    network: Network, domains: Sequence[Sequence[str]], size: int, examples: Indices
) -> tuple[Candidates, Candidates]:
    """The examples, and every candidate of the network at once."""
    describer = Describer(Features(network, domain_counts(domains), size), domains, examples)
    return describer(examples), describer(connected_sets(network, size))


class Fits(NamedTuple):
    """Linear-kernel machines, one per row of `weights`, on unscaled features."""

    weights: Floats
    offsets: Floats  # bias included, by composition class; the last serves all later ones

    @classmethod
    def joined(cls, many: Iterable["Fits"]) -> "Fits":
        return cls(*map(np.concatenate, zip(*many)))

    def only(self, machine: int) -> "Fits":
        return Fits(self.weights[[machine]], self.offsets[[machine]])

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


class Groups:
    """The proteins of some sets and then their pairs, numbered in one run. Each group has a sum S."""

    def __init__(self, sets: Indices, n: int) -> None:
        """`n` is above the number of every protein."""
        keys = np.stack([pair_keys(i, j, n) for i, j in combinations(sets.T, 2)])
        proteins = np.flatnonzero(np.bincount(sets.ravel()))
        self.pairs, pair = np.unique(keys, return_inverse=True)
        self.first_pair, self.count = len(proteins), len(proteins) + len(self.pairs)
        self.of_protein = locate(proteins, np.arange(n))
        self.of_members = self.of_protein[sets.T.copy()].T
        self.of_pairs = self.first_pair + pair.reshape(keys.shape).T

    def totals(self, values: np.ndarray) -> Floats:
        """For each group, the sum of a value for each of the sets over those that hold it."""
        columns, weights = (*self.of_members.T, *self.of_pairs.T), values.astype(float)
        totals = np.zeros(self.count)
        for groups in columns:
            np.add.at(totals, groups, weights)
        return totals

    def holders(self, candidates: Indices) -> tuple[Indices, Indices]:
        """Each group beside each row of `candidates` that holds it, in the order of the groups."""
        members = candidates.T
        wanted = (self.of_protein >= 0).take(members)
        rows = [np.flatnonzero(column) for column in wanted]
        groups = [self.of_protein[column[found]] for column, found in zip(members, rows)]
        for a, b in combinations(range(len(members)), 2):
            both = np.flatnonzero(wanted[a] & wanted[b])
            pair = locate(self.pairs, pair_keys(members[a, both], members[b, both], len(self.of_protein)))
            rows.append(both[pair >= 0])
            groups.append(self.first_pair + pair[pair >= 0])
        group = np.concatenate(groups).astype(np.min_scalar_type(self.count))
        order = np.argsort(group, kind="stable")
        return group[order], np.concatenate(rows)[order]


def terms(y: Floats) -> tuple[np.ndarray, ...]:
    """What a candidate adds to the sums of the positive and the negative scores, and to their counts."""
    # eq: term(x) = (max(y, 0),  min(y, 0),  [y > 0],  [y < 0])
    return np.maximum(y, 0), np.minimum(y, 0), y > ZERO, y < -ZERO


def _sum_runs(values: np.ndarray, first: Indices) -> np.ndarray:
    return np.add.reduceat(values, first, axis=1, dtype=np.int32 if values.dtype == bool else float)


def over_neighbours(S: np.ndarray, groups: Groups, chosen: Indices | slice = slice(None)) -> np.ndarray:
    """From a sum for each group, along the last axis, to the sum over each chosen set's neighbours."""
    single = np.sum([S[..., group] for group in groups.of_members[chosen].T], axis=0)
    double = np.sum([S[..., group] for group in groups.of_pairs[chosen].T], axis=0)
    # eq: ∑_{N({i, j, k})} = S_i + S_j + S_k − S_{i j} − S_{i k} − S_{j k}
    # eq: ∑_{N({i, j})} = S_i + S_j − 2 S_{i j}
    return single - double if groups.of_members.shape[1] == 3 else single - 2 * double


def _mean(total: Floats, count: np.ndarray) -> Floats:
    """The mean of no terms is 0."""
    return np.divide(total, count, out=np.zeros_like(total), where=count > 0)


def neighbour_means(sums: Sequence[np.ndarray] | np.ndarray, sizes: np.ndarray) -> Floats:
    """The three means, along a last axis, from the sums of the `terms` over each set's neighbours."""
    above, below, count_above, count_below = sums
    # eq: f_p(x) = mean { y(x′) : x′ ∈ N(x), y(x′) > 0 }
    positive = _mean(above, count_above)
    # eq: f_n(x) = mean { y(x′) : x′ ∈ N(x), y(x′) < 0 }
    negative = _mean(below, count_below)
    # eq: f_a(x) = mean { y(x′) : x′ ∈ N(x) }
    overall = _mean(above + below, sizes)
    return np.stack([positive, negative, overall], axis=-1)


def eleven_features(seven: Floats, y: Floats, means: Floats) -> Floats:
    # eq: f^{(2)}(x) = (F1, …, F7, y(x), f_p(x), f_n(x), f_a(x))
    return np.column_stack([seven, y, means])


class Neighbourhood:
    """The scores around each of some sets, under each machine. Every candidate is to be added once."""

    def __init__(self, fits: Fits, sets: Indices, n: int) -> None:
        self.fits, self.groups = fits, Groups(sets, n)
        self.sums = np.zeros((4, len(fits.weights), self.groups.count))  # terms × machines × groups
        self.holders = np.zeros(self.groups.count, np.intp)

    def add(self, block: Candidates) -> None:
        held, holders = self.groups.holders(block.sets)
        self.holders += np.bincount(held, minlength=self.groups.count)
        for part in blocks(len(held), len(self.fits.weights)):
            group, rows = held[part], holders[part]
            y = self.fits.scores(block.features.take(rows, axis=0), block.composition[rows])
            first = run_starts(group)
            # eq: S_i = ∑_{x ∋ i} term(x),  S_{i j} = ∑_{x ∋ i, j} term(x)
            self.sums[:, :, group[first]] += [_sum_runs(term, first) for term in terms(y)]

    @property
    def sizes(self) -> Indices:
        """Each set's |N(x)|."""
        return over_neighbours(self.holders, self.groups)

    def means(self) -> Floats:
        """Machines × sets × 3."""
        return neighbour_means(over_neighbours(self.sums, self.groups), self.sizes)

    def second_features(self, examples: Candidates) -> list[Floats]:
        """The eleven features of the sets, given their first seven, under each machine of phase one."""
        own = self.fits.scores(examples.features, examples.composition)
        return [eleven_features(examples.features, y, three) for y, three in zip(own, self.means())]


def neighbourhood(fits: Fits, everything: Candidates, sets: Indices) -> Neighbourhood:
    """For when every candidate is held at once."""
    around = Neighbourhood(fits, sets, int(everything.sets.max()) + 1)
    around.add(everything)
    return around


def second_features(fits: Fits, everything: Candidates, examples: Candidates) -> list[Floats]:
    return neighbourhood(fits, everything, examples.sets).second_features(examples)


def dealt_second_features(
    fits: Fits, everything: Candidates, dealt: Indices
) -> Iterator[tuple[Indices, Floats]]:
    """For each machine, the rows of the candidates that are `dealt` to it, and their eleven features.

    Here the sets are the candidates themselves, so the holders of a group need not be looked for.
    """
    groups = Groups(everything.sets, int(everything.sets.max()) + 1)
    sizes = over_neighbours(groups.totals(np.ones(len(dealt))), groups)
    for machine in range(len(fits.weights)):
        rows = np.flatnonzero(dealt == machine)
        [y] = fits.only(machine).scores(everything.features, everything.composition)
        sums = [over_neighbours(groups.totals(term), groups, rows) for term in terms(y)]
        yield rows, eleven_features(everything.features[rows], y[rows], neighbour_means(sums, sizes[rows]))
