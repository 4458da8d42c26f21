"""Imports point one way, and each heavy dependency stays where it belongs."""

import ast
import sys

import pytest
from conftest import ROOT

LAYERS = [
    {"__init__", "errors", "files", "progress", "runs", "stored", "tables", "workers", "cache"},
    {"models"},
    {"evaluation"},
    {"network", "structure"},
    {"spec", "results", "store", "publish"},
    {"experiments"},
    {"audit"},
    {"site"},
    {"pipeline", "verification", "download", "public_data"},
    {"cli", "__main__"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}
ONLY_IN = {
    "yaml": {"spec"},
    "jinja2": {"site"},
    "markupsafe": {"site"},
    "matplotlib": {"site"},
    "distributed": {"workers"},
    "urllib": {"download", "public_data"},
    "http": {"download"},
    "socket": set(),
    "pickle": set(),
}
MODULES = sorted(path.relative_to(ROOT / "reportgen") for path in (ROOT / "reportgen").rglob("*.py"))


def imports(module):
    for node in ast.walk(ast.parse((ROOT / "reportgen" / module).read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((prefix + alias.name).split(".") for alias in node.names)


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_imports(module):
    home = module.parts[0].removesuffix(".py")
    for package, *inside in imports(module):
        if package == "reportgen":
            assert inside[0] == "__version__" or LEVEL[inside[0]] <= LEVEL[home], inside
        elif package in ONLY_IN:
            assert home in ONLY_IN[package], package
        else:
            assert package == "numpy" or package in sys.stdlib_module_names, package
