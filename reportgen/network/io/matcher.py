"""The ids of other files, as a network writes them."""

from collections.abc import Collection, Iterable, Sequence

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.sheet import shown
from reportgen.network.io.ids import Protein, spellings
from reportgen.network.io.names import Names

# The least share of proteins that a file must have in common with the network. It is not zero because
# a protein with no gene name is listed by its ORF either way; few of those are in known complexes.
LEAST_SHARED = 0.05
LINK = "Give a table that links the two kinds of id as `names` (--names)"


class Matcher:
    """Looks for an id in the network, then among the other ids in its file, then in tables of names."""

    def __init__(self, ids: Sequence[str], described: Sequence[Protein], tables: Sequence[Names]) -> None:
        self.ids, self.tables = set(ids), tables
        self.described = {protein.ids[0]: protein for protein in described}
        decorated = [
            Protein((name,), (), "") for name in ids if name not in self.described and spellings(name)[1:]
        ]
        self.own = Names([*self.described.values(), *decorated])
        self._entries: dict[tuple[Names, str], Protein | None] = {}
        # Where several of the network's ids stand for one protein, its own id comes before an alias.
        self.in_network: dict[tuple[Names, str], str] = {}
        for table in tables:
            for name in ids:
                owner = self._entry(table, name)
                if owner and ((table, owner.ids[0]) not in self.in_network or name in owner.ids):
                    self.in_network[table, owner.ids[0]] = name

    def _entry(self, table: Names, name: str) -> Protein | None:
        if (table, name) not in self._entries:
            forms = [*spellings(name), *(self.described[name].aliases if name in self.described else ())]
            self._entries[table, name] = next(filter(None, map(table.owner, forms)), None)
        return self._entries[table, name]

    def entries(self, name: str) -> list[Protein]:
        """What the tables of names, then the network's file, say of a protein."""
        return list(
            filter(None, [*(self._entry(table, name) for table in self.tables), self.described.get(name)])
        )

    def find(self, name: str, any_case: bool = True) -> str | None:
        """The network's id for this protein, if it has it. `any_case` is for the tables of names."""
        for form in spellings(name):
            if form in self.ids:
                return form
            if owner := self.own.owner(form, any_case=False):
                return owner.ids[0]
            for table in self.tables:
                if (owner := table.owner(form, any_case)) and (table, owner.ids[0]) in self.in_network:
                    return self.in_network[table, owner.ids[0]]
        return None

    def has(self, name: str) -> bool:
        return self.find(name) is not None

    def count_named(self, table: Names) -> int:
        """How many of the network's proteins get a gene name from this table."""
        entries = (self._entry(table, name) for name in self.ids)
        return sum(bool(entry and entry.label) for entry in entries)

    def translate(self, names: Iterable[str]) -> dict[str, str]:
        """Each id as the network writes it; else as a table of names does; else as it is."""
        translated = {name: self.find(name) or self._as_in_a_table(name) for name in names}
        # If most ids match only when letter case is ignored, it is ignored. Mouse `Cdk1` is not human `CDK1`.
        matched = sum(name in self.ids for name in translated.values())
        if 2 * matched < len(translated):
            folded = {name.casefold(): name for name in self.ids}
            loose = {name: folded.get(new.casefold(), new) for name, new in translated.items()}
            if (
                len(folded) == len(self.ids)
                and sum(name in self.ids for name in loose.values()) > 2 * matched
            ):
                return loose
        return translated

    def _as_in_a_table(self, name: str) -> str:
        entries = self.entries(name)
        return entries[0].ids[0] if entries else name

    def best(
        self, readings: Sequence[Collection[str]], least: float, path: PathLike
    ) -> tuple[int, dict[str, str]]:
        """Which reading of a file names most of the network's proteins, and its ids translated."""
        translations = [self.translate(names) for names in readings]
        shared = [len(self.ids.intersection(translated.values())) for translated in translations]
        way = shared.index(max(shared))
        check_shared(set(translations[way].values()), self.ids, least, path, translations[way])
        return way, translations[way]


def check_shared(
    theirs: set[str], ours: set[str], least: float, path: PathLike, written: Iterable[str]
) -> None:
    """Two files use different kinds of id if they share less than `least` of the smaller one's proteins."""
    shared = len(theirs & ours)
    if shared < least * min(len(theirs), len(ours)):
        cause = (
            f"only {shared:,} of its {len(theirs):,} proteins are in the network: it has ids such as "
            f"{_examples(set(written) - ours)}, and the network {_examples(ours - theirs)}"
        )
        raise InputError(cause, LINK, path)


def _examples(names: set[str]) -> str:
    return ", ".join(map(shown, sorted(names)[:: max(1, -(-len(names) // 3))]))
