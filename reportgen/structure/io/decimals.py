"""Text to floats, for a whole column at once: the same values as `float`, several times sooner."""

import numpy as np

_EXACT_DIGITS = 15  # so many digits make an integer that a float holds exactly
_POWERS = 10.0 ** np.arange(_EXACT_DIGITS + 1)
_BLOCK = 32_768


def numbers(strings: np.ndarray) -> np.ndarray:
    """A one-dimensional array of byte strings as floats; NaN for those that are not numbers."""
    width = 8 if strings.itemsize <= 8 else 16 if strings.itemsize <= 16 else 32
    letters = np.ascontiguousarray(strings, f"S{width}").view(np.uint8).reshape(-1, width)
    values = np.empty(len(strings))
    for start in range(0, len(strings), _BLOCK):
        values[start : start + _BLOCK], unusual = _plain_decimals(letters[start : start + _BLOCK].T.copy())
        for index in (np.flatnonzero(unusual) + start).tolist():
            try:
                values[index] = float(strings[index])
            except ValueError:
                values[index] = np.nan
    return values


def _plain_decimals(letters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The values of fields such as ` -12.34`, given as a row per position; and which are not such."""

    def count(marks: np.ndarray) -> np.ndarray:
        return np.add.reduce(marks.view(np.uint8), axis=0, dtype=np.uint8)

    digits = letters - np.uint8(48)
    is_digit, is_point, is_minus, solid = digits < 10, letters == 46, letters == 45, letters > 32
    length, figures, points, minus = count(solid), count(is_digit), count(is_point), count(is_minus)
    # One word, with digits, at most one point, and a minus only in front.
    plain = (figures + points + minus == length) & (figures - np.uint8(1) < _EXACT_DIGITS) & (points < 2)
    joined = solid[1:] & solid[:-1]
    plain &= count(joined > is_minus[1:]) + np.uint8(1) == length

    for position in range(1, len(letters)):
        is_point[position] |= is_point[position - 1]
    places = count(is_point & is_digit)
    # Neighbouring positions merge pairwise into one integer; a position without a digit has the scale 1.
    digits *= is_digit.view(np.uint8)
    scale = is_digit.view(np.uint8) * np.uint8(9) + np.uint8(1)
    for kind in (np.uint8, np.uint16, np.uint32, np.uint64, np.uint64)[: len(letters).bit_length() - 1]:
        digits, scale = digits.astype(kind, copy=False), scale.astype(kind, copy=False)
        digits, scale = digits[::2] * scale[1::2] + digits[1::2], scale[::2] * scale[1::2]
    values = digits[0] / _POWERS.take(places, mode="clip")
    values *= 1 - 2 * minus.view(np.int8)
    values[length == 0] = np.nan
    return values, ~plain & (length > 0)
