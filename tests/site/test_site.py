"""The demo and the committed site: as files, and in a real browser."""

import os
import threading
from collections import Counter
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest
from conftest import ROOT

from reportgen.experiments import KINDS
from reportgen.results import storage

SUB_PATH = "/project/"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.figures, self.in_figure = Counter(), [], [], False
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.ids.update([given["id"]] if "id" in given else [])
        links = [given[name] for name in ("href", "src", "xlink:href") if name in given]
        self.links += links
        if tag == "figure":
            self.in_figure = True
            self.figures.append([])
        elif self.in_figure:
            self.figures[-1] += links

    def handle_endtag(self, tag):
        self.in_figure &= tag != "figure"


@pytest.fixture(scope="module", params=["demo", "committed"])
def site(request):
    return request.getfixturevalue("demo") if request.param == "demo" else ROOT / "site"


@pytest.fixture(scope="module")
def pages(site):
    return {path.resolve(): Page(path) for path in site.rglob("*.html")}


def test_every_link_and_anchor_resolves_inside_the_site(site, pages):
    for path, page in pages.items():
        assert [name for name, count in page.ids.items() if count > 1] == [], path
        for link in set(page.links):
            if not link.startswith("data:") and (path.name != "404.html" or not link.startswith("..")):
                file, _, anchor = link.partition("#")
                target = (path.parent / unquote(file)).resolve() if file else path
                assert target.is_file() and site.resolve() in target.parents, (path, link)
                assert not anchor or anchor in pages[target].ids, (path, link)


def test_every_table_and_figure_links_to_its_method_and_its_data(pages):
    figures = [(path, links) for path, page in pages.items() for links in page.figures]
    assert len(figures) > 10
    for path, links in figures:
        assert any("methods/" in link for link in links), path
        assert any(link.endswith((".tsv", ".json")) for link in links), path


def test_every_solver_converged(site):
    certificates = [one for result in storage.read(site).experiments.values() for one in result.certificates]
    assert {"svm", "rvm", "rslda"} <= {one.method for one in certificates}
    assert [one for one in certificates if one.bound is not None and not one.met] == []


def test_the_demo_has_every_kind_and_labels_what_is_simulated(demo):
    experiments = storage.read(demo).experiments
    assert {result.kind for result in experiments.values()} >= set(KINDS) - {"table-classification"}
    for name, result in experiments.items():
        assert result.simulated == (result.kind not in ("interface-classification", "alanine-scan"))
        for path in (demo / name).glob("*.html"):
            assert ("Simulated data" in path.read_text("utf-8")) == result.simulated
    for name in ("index.html", "provenance.html", "claims.html", "methods/svm.html"):
        assert "Simulated data" in (demo / name).read_text("utf-8")


class GitHubPages(SimpleHTTPRequestHandler):
    """A project site: under a sub-path, with 404.html for whatever is missing."""

    def translate_path(self, path):
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path.removeprefix(SUB_PATH) if inside else "outside")

    def send_error(self, code, *args):
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(Path(self.directory, "404.html").read_bytes())

    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def address(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(GitHubPages, directory=site)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.shutdown()


def names(site):
    return sorted(path.relative_to(site).as_posix() for path in site.rglob("*.html"))


def one_of_each_template(site):
    """Method pages share a template, and so do the items of an experiment."""
    first = {}
    for name in names(site):
        folder, _, file = name.rpartition("/")
        first.setdefault(folder if folder and file != "index.html" else name, name)
    return list(first.values())


@pytest.mark.parametrize("served", [False, True], ids=["file", "sub-path"])
def test_pages_load_cleanly_and_fit_a_phone(browser, site, address, served):
    base = address if served else f"{site.as_uri()}/"
    problems = []
    with browser.new_page(viewport={"width": 375, "height": 700}) as page:
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("requestfailed", lambda request: problems.append(request.url))
        page.on("request", lambda request: request.url.startswith(base) or problems.append(request.url))
        for name in one_of_each_template(site) if served else names(site):
            page.goto(base + name)
            if page.evaluate("document.documentElement.scrollWidth") > 375:
                problems.append(f"{name} scrolls sideways")
    assert problems == []


def test_scripts_add_no_content(browser, demo):
    with browser.new_page() as scripted, browser.new_page(java_script_enabled=False) as bare:
        for name in one_of_each_template(demo):
            words = []
            for page in (scripted, bare):
                page.goto((demo / name).as_uri())
                words.append(set(page.inner_text("main").split()))
            assert words[0] - words[1] <= {"Search"}, name


def test_axe_finds_nothing_serious_in_light_or_dark(browser, demo):
    if not (axe := os.environ.get("AXE_CORE")):
        pytest.skip("needs AXE_CORE, the path of axe-core's axe.min.js")
    name, ranking = next(one for one in storage.read(demo).experiments.items() if "listed" in one[1].tables)
    protein = ranking.tables["listed"].column("proteins")[0].split()[0]
    answers = [f"search.html?q={protein}", f"search.html?in={name}&rank=1"]
    # Axe takes its time over every row, and rows are alike.
    run = """document.querySelectorAll("tbody tr:nth-child(n+13)").forEach(row => row.remove());
        axe.run({resultTypes: ["violations"]}).then(results => results.violations)"""
    found = []
    for scheme, width in (("light", 1280), ("dark", 375)):
        with browser.new_page(color_scheme=scheme, viewport={"width": width, "height": 800}) as page:
            for address in one_of_each_template(demo) + answers:
                page.goto(f"{demo.as_uri()}/{address}")
                page.add_script_tag(path=axe)
                serious = [one for one in page.evaluate(run) if one["impact"] in ("serious", "critical")]
                found += [(address, scheme, one["id"], one["nodes"][0]["html"][:150]) for one in serious]
    assert found == []


def test_a_missing_page_two_folders_down_is_styled_and_leads_home(browser, address):
    with browser.new_page() as page:
        assert page.goto(f"{address}no/such/page.html", wait_until="networkidle").status == 404
        assert "Charter" in page.evaluate("getComputedStyle(document.body).fontFamily")
        page.click("#home")
        page.wait_for_selector(".summary")
        assert page.url == address


def test_the_ranking_can_be_searched_and_sorted(browser, site):
    name = next(name for name, r in storage.read(site).experiments.items() if r.kind == "complex-ranking")
    with browser.new_page() as page:
        page.goto((site / name / "index.html").as_uri())
        figure = page.locator("figure:has(table[data-search][data-sortable])").first
        rows = figure.locator("tbody tr:visible")
        ranks = [int(text) for text in rows.locator("td:first-child").all_inner_texts()]
        for _ in range(2):
            figure.locator("th button").first.click()
        assert rows.locator("td").first.inner_text() == str(max(ranks))
        figure.locator("input").fill(rows.locator("td").nth(1).inner_text().lower())
        assert 1 <= rows.count() < len(ranks)
