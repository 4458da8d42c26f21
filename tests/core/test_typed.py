import json
from typing import NamedTuple

from reportgen.core.typed import restorer


class Inner(NamedTuple):
    number: int | str
    pair: tuple[str, float]


class Outer(NamedTuple):
    some: list[Inner]
    named: dict[str, Inner]
    perhaps: Inner | None
    run: tuple[int, ...]


def test_records_come_back_from_json_with_their_types():
    inner = Inner("52A", ("x", 0.1))
    for value in (Outer([inner], {"a": inner}, inner, (1, 2)), Outer([], {}, None, ())):
        assert repr(restorer(Outer)(json.loads(json.dumps(value)))) == repr(value)
