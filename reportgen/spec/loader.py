"""A YAML spec to frozen settings, and back."""

import re
from collections.abc import Callable, Collection
from dataclasses import MISSING, fields
from typing import Any, Literal, get_args, get_type_hints

from yaml import Node

from reportgen.core.errors import InputError, suggest
from reportgen.core.files import MIB, UNDECODABLE, PathLike, decode, read_bytes
from reportgen.spec.document import compose, dump, entries, fault, is_empty
from reportgen.spec.inputs import Folders, with_distinct_names
from reportgen.spec.schema import Experiment, Settings, Source, Spec
from reportgen.spec.values import convert

MAX_BYTES = MIB
MAX_EXPERIMENTS = 200
RESERVED = ("methods", "assets")  # folders of the site itself
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}")


class Loader:
    """Reads specs of these `kinds`, whose settings classes `settings_of` gives, with inputs in `folders`."""

    def __init__(
        self, kinds: Collection[str], settings_of: Callable[[str], type[Settings]], folders: Folders
    ) -> None:
        self.kinds, self.settings_of, self.folders = kinds, settings_of, folders

    def load(self, path: PathLike) -> Spec:
        return self.parse(decode(read_bytes(path, MAX_BYTES)), path)

    def parse(self, text: str, path: PathLike) -> Spec:
        try:
            if UNDECODABLE in (used := re.sub(r"(?m)(^| )#.*", "", text)):
                line = used.count("\n", 0, used.index(UNDECODABLE)) + 1
                raise InputError("a character is not UTF-8", "Save the spec as UTF-8", line=line)
            return self._spec(compose(text))
        except InputError as error:
            raise InputError(error.cause, error.remedy, path, error.line) from error

    def _spec(self, root: Node) -> Spec:
        top = entries(root, "the spec", ("title", "description", "experiments"))
        given = {key: value for key, (_, value) in top.items() if not is_empty(value)}
        named = entries(given["experiments"], "'experiments'") if "experiments" in given else {}
        if not named:
            raise fault(
                root, "the spec has no experiments", "Add `experiments:`, and under it a name for each"
            )
        if len(named) > MAX_EXPERIMENTS:
            raise fault(root, f"more than the limit of {MAX_EXPERIMENTS} experiments", "Split the spec")
        taken = set(RESERVED)
        for name, (key, _) in named.items():
            if not NAME.fullmatch(name):
                remedy = "Use letters, digits, '-' and '_'; free text goes in the experiment's `title`"
                raise fault(key, f"'{name[:80]}' cannot name a folder of the site", remedy)
            if name.lower() in taken:
                raise fault(key, f"the folder name '{name}' is taken", "Give the experiment another name")
            taken.add(name.lower())
        texts = {
            key: convert(given[key], key, str, {}, self.folders)
            for key in ("title", "description")
            if key in given
        }
        experiments = with_distinct_names([self._experiment(*nodes) for nodes in named.values()])
        return Spec(texts.get("title", "Protein complexes"), texts.get("description", ""), experiments)

    def _experiment(self, name: Node, body: Node) -> Experiment:
        what = f"experiment '{name.value}'"
        written = {key.lower(): nodes for key, nodes in entries(body, what).items()}
        if "kind" not in written:
            for key, (node, _) in written.items():
                if (remedy := suggest(key, ["kind"])).endswith("?") and len(key) <= 5:
                    raise fault(node, f"unknown key '{key}' in {what}", remedy)
            raise fault(name, f"{what} has no 'kind'", f"Add one of: {', '.join(self.kinds)}")
        kind = convert(written["kind"][1], "kind", Literal.__getitem__(tuple(self.kinds)), {}, self.folders)
        schema = self.settings_of(kind)
        types = get_type_hints(schema)
        given = entries(body, what, ["kind", *(field.name.lower() for field in fields(schema))])
        values = {}
        for field in fields(schema):
            if field.name.lower() in given and not is_empty(node := given[field.name.lower()][1]):
                values[field.name] = convert(
                    node, field.name, types[field.name], field.metadata, self.folders
                )
            elif field.default is MISSING:
                raise fault(name, f"{what} has no '{field.name}'", f"Add it: {field.metadata['doc']}")
        return Experiment(name.value, kind, schema(**values), name.start_mark.line + 1)


def written_out(settings: Settings) -> dict[str, Any]:
    """Every key with its value, defaults included, and no local path."""

    def public(value: Any, kind: Any) -> Any:
        if isinstance(value, tuple):
            return [public(item, kind) for item in value]
        if type(value) is int and float in (kind, *get_args(kind)):
            return float(value)  # a default of 0 is written as it will be read back
        return value.name if isinstance(value, Source) else value

    types = get_type_hints(type(settings))
    return {
        field.name: public(getattr(settings, field.name), types[field.name]) for field in fields(settings)
    }


def as_text(spec: Spec) -> str:
    """The spec as it ran, fit to publish: it loads to the same settings whatever later defaults are."""
    experiments = {
        experiment.name: {"kind": experiment.kind}
        | {key: value for key, value in written_out(experiment.settings).items() if value is not None}
        for experiment in spec.experiments
    }
    return dump({"title": spec.title, "description": spec.description, "experiments": experiments})
