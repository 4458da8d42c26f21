"""Every page of a site, from its stored results."""

from collections.abc import Iterator
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError

from reportgen.core.errors import InputError
from reportgen.core.files import bundled
from reportgen.core.tables.table import Table
from reportgen.results.storage import Stored, safe_name
from reportgen.site import listing, mathml, numbers, plots

ASSETS = ("assets/site.css", "assets/tables.js")


class Anchors(set[str]):
    """The ids given out on one page."""

    def claim(self, name: str) -> bool:
        """True the first time only."""
        fresh = name not in self
        self.add(name)
        return fresh


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(bundled("", "templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        number=numbers.number,
        equation=mathml.equation,
        blocks=listing.blocks,
        highlight=listing.highlight,
        prose=listing.prose,
    )
    environment.globals.update(
        Table=Table, layout=numbers.layout, axis=numbers.axis, row_label=numbers.label, line_plot=plots.lines
    )
    return environment


def _pages(site: Stored) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each page's path, its template, and what the template is given."""
    for name in ("index", "provenance", "404", "methods/index"):
        yield f"{name}.html", f"{name.replace('/index', '')}.html", {}
    if any(result["claims"] for result in site.experiments.values()):
        yield "claims.html", "claims.html", {}
    for slug, method in site.methods.items():
        yield f"methods/{slug}.html", "method.html", {"slug": slug, "method": method}
    for name, result in site.experiments.items():
        given = {"name": name, "result": result} | {
            key: result[key] for key in ("tables", "facts", "settings")
        }
        yield f"{name}/index.html", f"kinds/{result['kind']}.html", given
        for slug, item in result["items"].items():
            template = f"kinds/{result['kind']}.item.html"
            yield f"{name}/{safe_name(slug)}.html", template, given | {"slug": slug, "item": item}


def draw(site: Stored) -> Iterator[tuple[str, bytes]]:
    """The path and content of each file that is not itself a stored result."""
    environment = _environment()
    yield from ((name, bundled(name, "templates").read_bytes()) for name in ASSETS)
    try:
        yield "spec.yaml", site.about["spec"].encode()
        for path, template, given in _pages(site):
            frame = {"site": site, "path": path, "root": "../" * path.count("/"), "anchors": Anchors()}
            yield path, environment.get_template(template).render(frame | given).encode()
    except (TemplateError, LookupError, TypeError, ValueError, SyntaxError) as error:
        raise InputError(f"the stored results cannot be drawn ({error!r})", "Build the site again") from error
