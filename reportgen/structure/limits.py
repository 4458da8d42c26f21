"""How large a structure may be."""

from reportgen.core.errors import InputError

MAX_ATOMS = 1_500_000  # a human ribosome has 240,000
MAX_COORDINATE = 100_000.0  # Å


def check_atom_count(count: int, what: str = "has") -> None:
    if count > MAX_ATOMS:
        raise InputError(
            f"{what} more than the limit of {MAX_ATOMS:,} atoms", "Keep only the chains you need"
        )
