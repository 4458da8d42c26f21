"""What a reviewer needs of each algorithm: the source that ran, and a worked example.

The pairing of equations with code has one source: an `# eq:` comment directly above the statement.
"""

from collections.abc import Collection
from importlib import import_module
from pkgutil import iter_modules

from reportgen.audit import examples
from reportgen.audit.examples import Page
from reportgen.core.files import PACKAGE
from reportgen.core.tables.table import plain
from reportgen.results.stored import StoredMethod


def pages() -> list[Page]:
    """Every method page, in reading order."""
    modules = (
        import_module(f"{examples.__name__}.{found.name}") for found in iter_modules(examples.__path__)
    )
    return sorted((page for module in modules for page in module.PAGES), key=lambda page: page.position)


def source_of(module: str) -> str:
    """The installed text of a module such as `models.svm.programme`."""
    return PACKAGE.joinpath(*module.split(".")).with_suffix(".py").read_text("utf-8")


def _stored(page: Page) -> StoredMethod:
    source = {module: source_of(module).split("\n") for module in page.modules}
    return StoredMethod.restore({"example": plain(page.example()), "source": source})


def methods(slugs: Collection[str]) -> dict[str, StoredMethod]:
    """The stored form of these method pages."""
    return {page.slug: _stored(page) for page in pages() if page.slug in slugs}
