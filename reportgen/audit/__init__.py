"""What a reviewer needs of each algorithm: the source that ran, and a worked example.

The pairing of equations with code has one source: an `# eq:` comment directly above the statement. Each
module of `examples` names its method pages in `PAGES`, and has one function per page for the example.
"""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from typing import Any

from reportgen.core.tables.table import plain

# Each method page, in reading order, and the module of `examples` that describes it.
HOMES = {
    "graph": "study",
    "features": "study",
    "domain-kernel": "study",
    "svm": "kernel",
    "rvm": "kernel",
    "phase-two": "study",
    "ranking": "rank",
    "baselines": "rank",
    "energy": "structure",
    "surface": "structure",
    "interface-features": "structure",
    "lda": "discriminant",
    "rslda": "discriminant",
    "interface-model": "discriminant",
    "validation": "discriminant",
}


def source_of(module: str) -> str:
    """The installed text of a module such as `models.qp`."""
    return Path(__file__).parent.parent.joinpath(*module.split(".")).with_suffix(".py").read_text("utf-8")


def _method(slug: str) -> dict[str, Any]:
    home = import_module(f"{__name__}.examples.{HOMES[slug]}")
    title, summary, modules = home.PAGES[slug]
    example = getattr(home, slug.replace("-", "_"))()
    source = {module: source_of(module).split("\n") for module in modules}
    return {"title": title, "summary": summary, "example": plain(example), "source": source}


def methods(slugs: Collection[str]) -> dict[str, dict[str, Any]]:
    """The stored form of these method pages."""
    return {slug: _method(slug) for slug in HOMES if slug in slugs}
