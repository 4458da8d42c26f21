"""Imports point one way, and each heavy dependency stays where it belongs."""

import ast
import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

import pytest
from conftest import ROOT

# A part may import itself and the layers above it. Parts of one layer know nothing of each other.
LAYERS = [
    {"__init__"},
    {"core"},
    {"models"},
    {"evaluation"},
    {"network", "structure"},
    {"api", "spec", "results", "fetch"},
    {"experiments"},
    {"audit"},
    {"site"},
    {"pipeline", "store"},
    {"cli"},
    {"__main__"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}
ONLY_IN = {
    "yaml": {"spec"},
    "jinja2": {"site"},
    "markupsafe": {"site"},
    "matplotlib": {"site"},
    "distributed": {"core"},
    "urllib": {"fetch"},
    "http": {"fetch"},
    "socket": set(),
    "pickle": set(),
}
SOURCES = {
    path.relative_to(ROOT / "reportgen").with_suffix("").parts: path.read_text("utf-8")
    for path in sorted((ROOT / "reportgen").rglob("*.py"))
}


def imports(source):
    """Every imported name as its dotted parts, also inside functions and under TYPE_CHECKING."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (tuple((prefix + alias.name).split(".")) for alias in node.names)


def own_imports(sources):
    """Pairs of a module and a module of the package that it imports."""
    for module, source in sources.items():
        for package, *inside in imports(source):
            if package == "reportgen":
                prefixes = [tuple(inside[:length]) for length in range(len(inside), -1, -1)]
                spellings = (name for prefix in prefixes for name in (prefix, (*prefix, "__init__")))
                yield module, next(name for name in spellings if name in sources)


def against_the_layers(sources):
    return [
        (module, target)
        for module, target in own_imports(sources)
        if target[0] != module[0] and LEVEL[target[0]] >= LEVEL[module[0]]
    ]


def cycle(sources):
    """A ring of imports among the modules and sub-packages of any one folder, or None."""
    needs = defaultdict(set)
    for module, target in own_imports(sources):
        if module != target:
            depth = next(k for k, (a, b) in enumerate(zip(module, target), 1) if a != b)
            needs[module[:depth]].add(target[:depth])
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def planted(module, line):
    name = tuple(module.split("."))
    return SOURCES | {name: f"{SOURCES[name]}\n{line}\n"}


def test_imports_follow_the_layers():
    assert against_the_layers(SOURCES) == []
    assert against_the_layers(planted("network.graph", "from reportgen.structure import atoms"))


def test_no_imports_form_a_cycle():
    assert cycle(SOURCES) is None
    assert cycle(planted("core.errors", "from reportgen.core.files import MIB"))
    assert cycle(planted("network.graph", "from reportgen.network.ranking import evidence"))


@pytest.mark.parametrize("part", sorted(LEVEL))
def test_each_dependency_stays_where_it_belongs(part):
    used = {name[0] for module, source in SOURCES.items() if module[0] == part for name in imports(source)}
    anywhere = {"reportgen", "numpy", *sys.stdlib_module_names} - ONLY_IN.keys()
    assert [name for name in used - anywhere if part not in ONLY_IN.get(name, ())] == []


def test_the_wheel_lists_every_package():
    listed = re.findall(r'(?m)^    "(reportgen[\w.]*)",$', (ROOT / "pyproject.toml").read_text("utf-8"))
    assert {".".join(["reportgen", *module[:-1]]) for module in SOURCES} <= set(listed)
