"""Typed records back from JSON, which keeps a named tuple as a plain list."""

from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints


@cache
def restorer(kind: Any) -> Callable[[Any], Any]:
    """The function that turns JSON data into a `kind`.

    A kind is a named tuple, `list[X]`, `tuple[X, ...]`, `dict[str, X]` or `X | None`. Others are kept.
    """
    origin, parts = get_origin(kind), get_args(kind)
    if hasattr(kind, "_fields"):
        fields = [restorer(hint) for hint in get_type_hints(kind).values()]

        def record(cells: Any) -> Any:
            if isinstance(cells, kind):  # just computed, and never stored
                return cells
            return kind._make([restore(cell) for restore, cell in zip(fields, cells, strict=True)])

        return record
    if origin is list or (origin is tuple and parts[-1] is ...):
        return lambda items: origin(map(restorer(parts[0]), items))
    if origin is tuple:
        return lambda items: tuple(restorer(part)(item) for part, item in zip(parts, items, strict=True))
    if origin is dict:
        return lambda items: dict(zip(items, map(restorer(parts[1]), items.values())))
    if origin in (Union, UnionType) and parts[1:] == (NoneType,):
        return lambda value: None if value is None else restorer(parts[0])(value)
    return lambda value: value
