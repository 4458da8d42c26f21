"""One value of a spec, converted by its field's type: `010` is an id or a number as the key demands."""

import math
import re
from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from yaml import Node, ScalarNode, SequenceNode

from reportgen.core.errors import InputError, suggest
from reportgen.spec.document import fault
from reportgen.spec.inputs import Folders
from reportgen.spec.schema import Source

MAX_ITEMS = 5_000
FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_ONE = {int: "a whole number", float: "a number", bool: "true or false", str: "text", Source: "a path"}
_SEVERAL = {int: "a list of whole numbers", float: "a list of numbers", Source: "a list of paths"}


def choices(kind: Any) -> list[Any]:
    """The alternatives of a union, or the one type."""
    united = get_origin(kind) in (Union, UnionType)
    return [option for option in get_args(kind) if option is not NoneType] if united else [kind]


def _words(kind: Any, conjunction: str) -> str:
    *first, last = (f"`{word}`" for word in get_args(kind))
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def _limits(kind: Any, bounds: Mapping[str, Any]) -> str:
    ends = {"from": bounds.get("low"), "to": bounds.get("high")} if kind in (int, float) else {}
    return "".join(f" {word} {end:,.10g}" for word, end in ends.items() if end is not None)


def describe(kind: Any, bounds: Mapping[str, Any]) -> str:
    """A type in the user's words, as in "a whole number from 2, or `all`"."""
    if get_origin(kind) is Literal:
        return _words(kind, "or")
    if get_origin(kind) is tuple:
        item = get_args(kind)[0]
        if get_origin(item) is Literal:
            return f"any of {_words(item, 'and')}"
        return _SEVERAL.get(item, "a list") + _limits(item, bounds)
    if kind in _ONE:
        return _ONE[kind] + _limits(kind, bounds)
    return ", or ".join(describe(option, bounds) for option in choices(kind))


def _scalar(text: str, kind: Any, folders: Folders) -> Any:
    """The value, or None if the text is not of this type."""
    if kind is str:
        return text
    if kind is Source:
        return folders.locate(text) if text.strip() and "\0" not in text else None
    word = text.strip().lower()
    if kind is bool:
        return FLAGS.get(word)
    if get_origin(kind) is Literal:
        return {str(option).lower(): option for option in get_args(kind)}.get(word.replace(" ", ""))
    if kind is int and re.fullmatch(r"[+-]?[0-9]{1,18}", word):
        return int(word)
    if re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?", word):
        number = float(word)
        if kind is float and math.isfinite(number):
            return number
        if kind is int and number.is_integer() and abs(number) < 2**53:
            return int(number)
    return None


def convert(node: Node, key: str, kind: Any, bounds: Mapping[str, Any], folders: Folders) -> Any:
    """The node as a value of `kind`, with its numbers inside `bounds` and its paths found in `folders`."""
    options = choices(kind)
    listed = next((option for option in options if get_origin(option) is tuple), None)
    if listed and (len(options) == 1 or isinstance(node, SequenceNode)):
        items = node.value if isinstance(node, SequenceNode) else [node]
        if len(items) > MAX_ITEMS:
            raise fault(node, f"'{key}' has more than the limit of {MAX_ITEMS:,} items", "Shorten the list")
        if not items and not bounds.get("empty"):
            raise fault(node, f"'{key}' is an empty list", "Give at least one item, or leave the key out")
        values = [convert(item, key, get_args(listed)[0], bounds, folders) for item in items]
        if len(set(values)) < len(values):
            raise fault(node, f"'{key}' has an item twice", "Keep one of them")
        return tuple(values)
    if not isinstance(node, ScalarNode):
        raise fault(node, f"'{key}' takes one value", f"Give {describe(kind, bounds)}")
    try:
        converted = (_scalar(node.value, option, folders) for option in options)
        value = next((value for value in converted if value is not None), None)
    except InputError as error:
        raise fault(node, f"{key}: {error.cause}", error.remedy) from error
    if value is None:
        remedy = f"Give {describe(kind, bounds)}"
        if "," in node.value:
            remedy += "; write decimals with a point, and a list as [a, b]"
        elif get_origin(kind) is Literal:
            remedy = suggest(node.value, map(str, get_args(kind)))
        raise fault(node, f"'{node.value[:80]}' is not valid for '{key}'", remedy)
    if type(value) in (int, float):
        low, high = bounds.get("low"), bounds.get("high")
        if low is not None and value < low:
            raise fault(node, f"'{key}' is {node.value}, which is too small", f"Give at least {low:,}")
        if high is not None and value > high:
            raise fault(node, f"'{key}' is {node.value}, which is too large", f"Give at most {high:,}")
    return value
