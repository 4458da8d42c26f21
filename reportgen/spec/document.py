"""YAML text to a tree of nodes that know their line, within limits. No object is ever constructed from it."""

from collections.abc import Iterable
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode

from reportgen.core.errors import InputError, suggest

MAX_DEPTH = 20
MAX_VALUES = 50_000  # with every alias written out


def fault(node: Node | yaml.Event, cause: str, remedy: str) -> InputError:
    """An error at this node's line. The loader adds the file."""
    return InputError(cause, remedy, line=node.start_mark.line + 1 if node.start_mark else None)


def _check_limits(events: Iterable[Any]) -> None:
    """Count depth and values on the event stream, before a tree exists."""
    total = 0
    sizes: dict[str, int] = {}
    unclosed: list[tuple[str, int]] = []
    for event in events:
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise fault(event, "YAML tags (!…) are not allowed", "Write a plain value, or put it in quotes")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in sizes:
                raise fault(event, f"*{event.anchor} names no finished anchor", "Define it above, with &")
            total += sizes[event.anchor]
        elif isinstance(event, yaml.ScalarEvent):
            total += 1
            sizes[event.anchor or ""] = 1
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor or "", total))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            sizes[anchor] = total - before
        if len(unclosed) > MAX_DEPTH:
            raise fault(event, f"nested deeper than the limit of {MAX_DEPTH}", "A spec needs four levels")
        if total > MAX_VALUES:
            raise fault(event, f"expands past the limit of {MAX_VALUES:,} values", "Use fewer aliases")


def compose(text: str) -> Node:
    """The document's root. Every scalar stays text until its key's type converts it."""
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # as in a spec copied from a web page
    try:
        _check_limits(yaml.parse(text, yaml.BaseLoader))
        root: Node | None = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        remedy = "Indent with spaces, not tabs, and put quotes around a value that holds ': ' or ' #'"
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"not valid YAML: {error.problem}", remedy, line=line) from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError("holds a control character", "Save the spec as plain text", line=line) from error
    if root is None:
        raise InputError("the spec is empty", "`reportgen init DIR` writes one to start from")
    return root


def entries(node: Node, what: str, valid: Iterable[str] | None = None) -> dict[str, tuple[Node, Node]]:
    """A mapping's key and value nodes by key, with `<<` merged in.

    Given the `valid` keys, letter case and '-' for '_' are forgiven, and any other key is an error.
    """
    if not isinstance(node, MappingNode):
        raise fault(
            node, f"{what} must be a list of `key: value` lines", "Check the colons and the indentation"
        )
    known = None if valid is None else list(valid)
    merged: dict[str, tuple[Node, Node]] = {}
    own: dict[str, tuple[Node, Node]] = {}
    for key, value in node.value:
        if not isinstance(key, ScalarNode):
            raise fault(key, f"a key of {what} is not a word", "Check the brackets")
        name = key.value if known is None else key.value.lower().replace("-", "_")
        if name == "<<":
            for base in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                merged = entries(base, what, known) | merged
        elif known is not None and name not in known:
            raise fault(key, f"unknown key '{key.value}' in {what}", suggest(name, known))
        elif name in own:
            first = own[name][0].start_mark.line + 1
            raise fault(key, f"the key '{name}' is repeated (first on line {first})", "Keep one of them")
        else:
            own[name] = key, value
    return merged | own


def is_empty(node: Node) -> bool:
    """Whether the user left this value out, or wrote YAML's null."""
    return isinstance(node, ScalarNode) and not node.style and node.value.lower() in ("", "~", "null")


def dump(value: Any) -> str:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, default_flow_style=False, width=100)
