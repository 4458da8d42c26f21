"""The error that a user can act on."""

from collections.abc import Iterable
from os import PathLike


class InputError(ValueError):
    """Unusable input. Reads as `file, line 3: cause. Remedy.`, and ends a command with status 2."""

    def __init__(
        self, cause: str, remedy: str = "", path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, remedy, path, line)
        self.cause, self.remedy, self.path, self.line = cause, remedy, path, line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [str(self.path or ""), f"line {self.line}" if self.line else ""]))
        text = " ".join(
            part if part[-1] in ".?" else f"{part}." for part in (self.cause, self.remedy) if part
        )
        return f"{place}: {text}" if place else text


def suggest(word: str, valid: Iterable[str]) -> str:
    """A remedy for a misspelt word: the nearest valid one, or else all of them."""
    from difflib import get_close_matches

    by_case = {choice.casefold(): choice for choice in valid}
    nearest = get_close_matches(word.casefold(), by_case, n=1, cutoff=0.5)
    return (
        f"Did you mean '{by_case[nearest[0]]}'?" if nearest else f"Use one of: {', '.join(by_case.values())}"
    )
