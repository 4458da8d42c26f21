"""Spells out each term of `templates/terms.html` where a page first uses it, and links the glossary."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

PROSE = {"p", "figcaption", "dt", "dd"}
NOT_PROSE = {"a", "code", "math", "svg", "nav", "script", "table", "details", "hgroup"}
_TAG = re.compile(rf"<(?P<closing>/?)(?P<name>{'|'.join(sorted(PROSE | NOT_PROSE))})\b[^>]*>|<[^>]*>")


class Term(NamedTuple):
    name: str
    meaning: str
    spelt: str = ""  # what an abbreviation stands for
    forms: tuple[str, ...] = ()  # other ways in which pages write it
    not_after: tuple[str, ...] = ()  # words after which it means something else

    @property
    def anchor(self) -> str:
        return re.sub(r"\W+", "-", self.name.lower())

    def spellings(self) -> list[str]:
        """As it stands, and at the start of a sentence."""
        names = [self.name, *self.forms]
        return names if self.spelt else [*names, *(name[0].upper() + name[1:] for name in names)]


class Glossary:
    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms: Mapping[str, Term] = {name: term for term in terms for name in term.spellings()}
        longest_first = "|".join(map(re.escape, sorted(self.terms, key=len, reverse=True)))
        self.pattern = re.compile(rf"(?<![\w+/.-])({longest_first})s?(?![\w+/-]|\.\w)")
        self.used: set[Term] = set()

    def link(self, page: str, root: str) -> str:
        """The page, with the first use of each term in its running text linked. Text is already escaped."""
        seen: set[Term] = set()

        def linked(match: re.Match[str]) -> str:
            term = self.terms[match[1]]
            if term in seen or match.string[: match.start()].rstrip().lower().endswith(term.not_after):
                return match[0]
            seen.add(term)
            link = f'<a class="term" href="{root}glossary.html#{term.anchor}">{match[0]}</a>'
            return link if term.spelt.lower() in match.string.lower() else f"{link} ({term.spelt})"

        pieces = [self.pattern.sub(linked, piece) if is_prose else piece for piece, is_prose in _pieces(page)]
        self.used |= seen
        return "".join(pieces)


def _pieces(page: str) -> Iterator[tuple[str, bool]]:
    """The page's tags and the text between them, each with whether it is running text."""
    depth, end = Counter[str](), 0
    for tag in _TAG.finditer(page):
        inside = {name for name, count in depth.items() if count}
        yield page[end : tag.start()], bool(inside & PROSE) and not inside & NOT_PROSE
        yield tag[0], False
        if tag["name"]:
            depth[tag["name"]] += -1 if tag["closing"] else 1
        end = tag.end()
    yield page[end:], False
