"""Which of many protein sequences are related: a word filter, and then local alignment of what passes it.

Two sequences are related if their best local alignment is too good for chance, covers about half of the
shorter one, and is about 30% identical. The limits lie a little under those figures, because programs differ
by a few points on one pair, and a missed relative does more harm than a distant one that is linked.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reportgen.core.arrays import owned_spans
from reportgen.core.files import bundled
from reportgen.structure.parameters import LETTERS

IDENTITY = 0.28
COVERAGE = 0.45
CHANCE = 1e-6  # alignments as good that two random sequences would have
GAP_OPEN, GAP_EXTEND = 11, 1  # the cost of a gap's first residue, and of each further one
LAMBDA, K = 0.243, 0.024  # Karlin and Altschul's constants for these scores, as BLAST tabulates them

ALIKE = ("ILMV", "FWY", "KR", "DE", "ST", "NH", "Q", "A", "G", "P", "C")  # one letter each, to the filter
WORD = np.array([0, 1, 3, 5])  # the positions that must match; with gaps, a word finds more relatives
SPAN = WORD[-1] + 1
WINDOW = 24  # residues around a shared word
WINDOW_SCORE = 28
CELLS = 30_000  # in one step of a batch of alignments, which then fits in a processor's cache

END = len(LETTERS)  # the code that pads sequences; it scores −1 with anything
SCORES = np.pad(
    np.loadtxt(bundled("parameters/blosum62.tsv"), np.int8, skiprows=1, usecols=range(1, END + 1)),
    (0, 1),
    constant_values=-1,
)
GROUP = np.array([next(k for k, group in enumerate(ALIKE) if letter in group) for letter in LETTERS])
# One integer holds an alignment's score and, in its lower digits, its identical columns and all its columns.
# The greatest of several is the one with the best score, and its counts come along.
COLUMN, IDENTICAL, POINT = 1, 2**20, 2**40


class Alignments(NamedTuple):
    score: np.ndarray
    identical: np.ndarray
    columns: np.ndarray  # pairs of residues, and residues opposite a gap


def encoded(sequence: str) -> np.ndarray:
    return np.array([LETTERS.index(letter) for letter in sequence], np.int16)


def related(sequences: Sequence[str]) -> list[tuple[int, int]]:
    """The related pairs, as positions in `sequences`, each of which is at least as long as a word."""
    codes, lengths = list(map(encoded, sequences)), np.array(list(map(len, sequences)))

    def passing(test: Callable[..., np.ndarray], pairs: np.ndarray) -> np.ndarray:
        kept = [
            batch[test(_padded(codes, batch[:, 0]), _padded(codes, batch[:, 1]), *lengths[batch.T])]
            for batch in _batches(pairs, lengths)
        ]
        return np.concatenate([pairs[:0], *kept])

    pairs = np.array(list(candidates(codes)), int).reshape(-1, 2)
    return sorted((min(pair), max(pair)) for pair in passing(close, passing(beyond_chance, pairs)).tolist())


def beyond_chance(first: np.ndarray, second: np.ndarray, m: np.ndarray, n: np.ndarray) -> np.ndarray:
    """Sequences are columns, of m and n residues before their padding."""
    # eq: "expected by chance" = K m n e^{−λ S}
    return K * m * n * np.exp(-LAMBDA * scores(first, second)) <= CHANCE


def close(first: np.ndarray, second: np.ndarray, m: np.ndarray, n: np.ndarray) -> np.ndarray:
    found = align(first, second)
    # eq: "columns" ≥ 0.45 min(m, n), "identical" ≥ 0.28 "columns"
    return (found.columns >= COVERAGE * np.minimum(m, n)) & (found.identical >= IDENTITY * found.columns)


def words(code: np.ndarray) -> np.ndarray:
    """A number for the word that starts at each position. Residues that are alike give the same one."""
    return sliding_window_view(GROUP[code], SPAN)[:, WORD] @ len(ALIKE) ** np.arange(len(WORD))


def windows(code: np.ndarray) -> np.ndarray:
    """The residues around the word that starts at each position."""
    return sliding_window_view(np.pad(code, (WINDOW - SPAN) // 2, constant_values=END), WINDOW)


def candidates(codes: Sequence[np.ndarray]) -> Iterator[tuple[int, int]]:
    """The pairs that share a word around which they score well without gaps."""
    if not codes:
        return
    own_words = list(map(words, codes))
    owner = np.repeat(np.arange(len(codes)), list(map(len, own_words)))
    # The index lists every word of every sequence, by word and then by sequence.
    keys = np.concatenate(own_words) * len(codes) + owner
    order = np.argsort(keys, kind="stable")
    keys, owner, around = keys[order], owner[order], np.concatenate(list(map(windows, codes)))[order]
    for b, (code, word) in enumerate(zip(codes, own_words)):
        first, last = keys.searchsorted(word * len(codes)), keys.searchsorted(word * len(codes) + b)
        position, entry = owned_spans(first, last - first)  # the same words in earlier sequences
        cells = (windows(code) * (END + 1))[position] + around[entry]
        # eq: ∑_{k ∈ "window"} s(a_{i+k}, b_{j+k}) ≥ T
        promising = SCORES.take(cells).sum(axis=1, dtype=np.int16) >= WINDOW_SCORE
        yield from ((a, b) for a in np.unique(owner[entry[promising]]).tolist())


def best_local(
    first: np.ndarray, second: np.ndarray, pair: np.ndarray, opening: int, extension: int
) -> np.ndarray:
    """The best local alignment (Smith and Waterman, with Gotoh's gaps) of column p of each, for every p.

    H is the best alignment that ends at residue i of `first` and j of `second`; E and F end in a gap. Cells
    with one sum i + j do not depend on each other, so they are filled together. Arrays are indexed by i.
    `pair` is the table s of scores, and `opening` and `extension` are the costs o and e.
    """
    m, n = len(first), len(second)
    # H holds the cells of the previous sum, and `earlier` those of the one before, until they are replaced.
    earlier, H, E, F, zero = np.zeros((5, m + 1, first.shape[1]), pair.dtype)
    best, rows = np.zeros_like(H), first * (END + 1)
    for total in range(2, m + n + 1):
        low, high = max(1, total - n), min(m, total - 1)
        i, above = slice(low, high + 1), slice(low - 1, high)
        s = pair.take(rows[above] + second[total - high - 1 : total - low][::-1])
        # eq: E_{i j} = max(E_{i, j−1} − e, H_{i, j−1} − o)
        E[i] = np.maximum(E[i] - extension, H[i] - opening)
        # eq: F_{i j} = max(F_{i−1, j} − e, H_{i−1, j} − o)
        F[i] = np.maximum(F[above] - extension, H[above] - opening)
        # eq: H_{i j} = max(0, H_{i−1, j−1} + s(a_i, b_j), E_{i j}, F_{i j})
        earlier[i] = np.maximum(np.maximum(earlier[above] + s, E[i]), np.maximum(F[i], zero[i]))
        earlier, H = H, earlier
        np.maximum(best[i], H[i], out=best[i])
    return best.max(axis=0)


def scores(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Scores alone need narrower integers, which is several times as fast."""
    fits = len(first) * int(SCORES.max()) < 2**15
    return best_local(first, second, SCORES.astype(np.int16 if fits else np.int32), GAP_OPEN, GAP_EXTEND)


def align(first: np.ndarray, second: np.ndarray) -> Alignments:
    identical = np.diag(np.arange(END + 1) < END)
    pair = SCORES.astype(np.int64) * POINT + identical * np.int64(IDENTICAL) + COLUMN
    best = best_local(first, second, pair, GAP_OPEN * POINT - COLUMN, GAP_EXTEND * POINT - COLUMN)
    return Alignments(best // POINT, best % POINT // IDENTICAL, best % IDENTICAL)


def _batches(pairs: np.ndarray, lengths: np.ndarray) -> Iterator[np.ndarray]:
    """Pairs of like lengths, the shorter sequence first, so that little is padding."""
    pairs = np.take_along_axis(pairs, lengths[pairs].argsort(axis=1, kind="stable"), axis=1)
    shorter, longer = lengths[pairs].T
    size_class = (4 * np.log2(longer)).astype(int)
    for size in np.unique(size_class):
        members = np.flatnonzero(size_class == size)
        members = members[np.argsort(shorter[members], kind="stable")]
        yield from np.array_split(pairs[members], min(len(members), 1 + longer[members].sum() // CELLS))


def _padded(codes: Sequence[np.ndarray], chosen: np.ndarray) -> np.ndarray:
    """These sequences, as the columns of one array."""
    columns = np.full((max(len(codes[k]) for k in chosen), len(chosen)), END, np.int16)
    for column, k in zip(columns.T, chosen):
        column[: len(codes[k])] = codes[k]
    return columns
