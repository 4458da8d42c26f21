"""Every page of a site, from its stored results and the templates' words."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import PurePath
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError
from markupsafe import Markup

from reportgen.core.errors import InputError
from reportgen.core.files import bundled
from reportgen.core.tables.table import Table
from reportgen.results.storage import INDEX, results_file, safe_name
from reportgen.results.stored import StoredExperiment, StoredSite
from reportgen.site import charts, listing, mathml, numbers, search
from reportgen.site.citations import CitedCells, cell_anchor
from reportgen.site.glossary import Glossary, Term

Given = dict[str, Any]  # the variables of a template
FRONT_PAGES = ("index.html", "provenance.html", "404.html")


class Anchors(set[str]):
    """The ids given out on one page."""

    def claim(self, name: str) -> bool:
        """True the first time only."""
        fresh = name not in self
        self.add(name)
        return fresh


class Templates(NamedTuple):
    """Where an experiment's words and pages are."""

    summary: str
    page: str
    item: str

    @classmethod
    def of(cls, result: StoredExperiment) -> "Templates":
        kind = safe_name(result.kind)
        if result.wording:
            return cls("format-1/summary.html", f"format-1/{kind}.html", f"format-1/{kind}.item.html")
        return cls(*(f"kinds/{kind}/{name}.html" for name in cls._fields))


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(bundled("", "templates")),
        autoescape=lambda name: name is None or name.endswith(".html"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        number=numbers.number,
        counted=numbers.counted,
        equation=mathml.equation,
        blocks=listing.blocks,
        highlight=listing.highlight,
        prose=listing.prose,
        equations_of=listing.equations_of,
    )
    environment.globals.update(
        Table=Table, layout=numbers.layout, chart=charts.chart, cell_anchor=cell_anchor, Term=Term
    )
    return environment


@contextmanager
def _drawing() -> Iterator[Environment]:
    """Results that someone has edited can make a template fail in any way."""
    try:
        yield _environment()
    except InputError:
        raise
    except (
        TemplateError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        ArithmeticError,
        SyntaxError,
    ) as error:
        raise InputError(f"the stored results cannot be drawn ({error!r})", "Build the site again") from error


def _given(name: str, result: StoredExperiment) -> Given:
    return {
        "name": name,
        "result": result,
        "tables": result.tables,
        "facts": result.facts,
        "settings": result.settings,
    }


def _summaries(environment: Environment, site: StoredSite) -> Given:
    """Per experiment, the macros that word its finding, headlines, claims and departures."""
    return {
        name: environment.get_template(Templates.of(result).summary).make_module(_given(name, result))
        for name, result in site.experiments.items()
    }


def _method_words(environment: Environment, site: StoredSite) -> Given:
    """Per method page, its title and the macros that word its summary and its worked example."""
    words = {}
    for slug, method in site.methods.items():
        template = "format-1/method.html" if method.wording else f"methods/{slug}.html"
        words[slug] = environment.get_template(template).make_module({"method": method})
    return words


def _pages(site: StoredSite, summaries: Given, method_words: Given) -> Iterator[tuple[str, str, Given]]:
    """Each page's path, its template, and what the template is given."""
    for path in FRONT_PAGES:
        yield path, path, {}
    if any(result.claims for result in site.experiments.values()):
        yield "claims.html", "claims.html", {}
    if search.rankings(site):
        yield search.PAGE, search.PAGE, {}
    yield "methods/index.html", "methods.html", {}
    for slug, method in site.methods.items():
        yield (
            f"methods/{slug}.html",
            "method.html",
            {"slug": slug, "method": method, "words": method_words[slug]},
        )
    for name, result in site.experiments.items():
        templates, given = Templates.of(result), _given(name, result) | {"words": summaries[name]}
        given["cited"] = CitedCells(summaries[name].headlines(""), result.tables)
        yield f"{name}/index.html", templates.page, given
        for slug, item in result.items.items():
            yield f"{name}/{safe_name(slug)}.html", templates.item, given | {"slug": slug, "item": item}


def _downloads(environment: Environment, site: StoredSite) -> Iterator[tuple[str, bytes]]:
    """A kind's template `item.SUFFIX` gives each item a file beside its page, unless it comes out empty."""
    for name, result in site.experiments.items():
        page = Templates.of(result).item
        alike = environment.list_templates(filter_func=partial(_is_beside, page))
        for template, (slug, item) in product(alike, result.items.items()):
            if text := environment.get_template(template).render(_given(name, result), item=item).strip():
                yield f"{name}/{safe_name(slug)}{PurePath(template).suffix}", f"{text}\n".encode()


def _is_beside(page: str, template: str) -> bool:
    return template != page and PurePath(template).with_suffix(".html") == PurePath(page)


def _assets() -> list[str]:
    return sorted(f"assets/{path.name}" for path in bundled("assets", "templates").iterdir())


def foreseen(experiments: Iterable[str]) -> list[str]:
    """The files of a site that are known before anything is computed."""
    own = [name for one in experiments for name in (f"{one}/index.html", results_file(one))]
    return [
        *FRONT_PAGES,
        "claims.html",
        "glossary.html",
        "methods/index.html",
        "spec.yaml",
        INDEX,
        search.PAGE,
        search.INDEX,
        *_assets(),
        *own,
    ]


def draw(site: StoredSite) -> Iterator[tuple[str, bytes]]:
    """The path and content of each file that is not itself a stored result."""
    for name in _assets():
        yield name, bundled(name, "templates").read_text("utf-8").encode()
    with _drawing() as environment:
        yield "spec.yaml", site.spec.encode()
        if search.rankings(site):
            yield search.INDEX, search.index_script(site)
        words = {"summaries": _summaries(environment, site), "method_words": _method_words(environment, site)}

        def page(path: str, template: str, given: Given) -> str:
            frame = {"site": site, "path": path, "root": _root(path), "anchors": Anchors()}
            return environment.get_template(template).render(frame | words | given)

        glossary = Glossary(vars(environment.get_template("terms.html").module)["terms"])
        # Format 1 stored its sentences, and they are shown as they were.
        verbatim = any(result.wording for result in site.experiments.values())
        for path, template, given in _pages(site, **words):
            text = page(path, template, given)
            linked = glossary.link(text, _root(path))
            yield path, (text if verbatim or path == "404.html" else linked).encode()
        yield from _downloads(environment, site)
        yield "glossary.html", page("glossary.html", "glossary.html", {"terms": glossary.used}).encode()


def _root(path: str) -> str:
    return "../" * path.count("/")


def findings(site: StoredSite) -> dict[str, str]:
    """Each experiment's finding, as plain text."""
    with _drawing() as environment:
        summaries = _summaries(environment, site)
        return {name: Markup(words.finding()).striptags() for name, words in summaries.items()}
