"""A newcomer's first jobs on a site: understand it, follow a number, and use its tables."""

import re

import pytest
from conftest import ROOT

from reportgen.core.tables.table import Table
from reportgen.results import storage
from reportgen.site import charts, pages
from reportgen.site.glossary import Glossary, Term

DESK, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 700}


@pytest.fixture(scope="module", params=["demo", "committed"])
def site(request):
    return request.getfixturevalue("demo") if request.param == "demo" else ROOT / "site"


@pytest.fixture
def page(browser):
    with browser.new_page(viewport=DESK) as page:
        yield page


def experiment_pages(site):
    return [site / name / "index.html" for name in storage.read(site).experiments]


def test_the_overview_explains_and_pictures_each_experiment(site, page):
    page.goto((site / "index.html").as_uri())
    assert "protein" in page.inner_text(".finding")
    for section in page.locator(".summary").all():
        assert section.locator(".question").count() == section.locator("figure .plot").count() == 1
        assert all(words in section.inner_text() for words in ("Whose method", "How far to trust it"))
    claims = sum(len(one.claims) for one in storage.read(site).experiments.values())
    assert page.locator(".verdicts a[href^='claims.html#']").count() == claims > 0
    page.locator(".summary a.term").first.click()
    assert len(page.inner_text(":target dd")) > 20


def test_each_headline_lands_on_the_cell_that_holds_its_number(site, page):
    page.goto((site / "index.html").as_uri())
    headlines = page.locator(".headlines a").evaluate_all("links => links.map(a => [a.href, a.textContent])")
    assert len(headlines) > 10
    for address, text in headlines:
        page.goto(address)
        assert page.locator("td:target").count() == 1, address
        quoted, held = (
            re.search(r"-?[\d.]+", words.replace(",", "").replace("−", "-"))[0]
            for words in (text, page.inner_text(":target"))
        )
        scale = 100 if "%" in text and "%" not in page.inner_text(":target") else 1
        half_digits = sum(0.5 * 10.0 ** -len(number.partition(".")[2]) for number in (quoted, held))
        assert abs(float(quoted) - scale * float(held)) < half_digits, address


def test_each_claim_leads_to_a_table_or_figure(site, page):
    page.goto((site / "claims.html").as_uri())
    for address in page.get_by_role("link", name="Evidence").evaluate_all("links => links.map(a => a.href)"):
        page.goto(address)
        assert page.locator("figure:target").count() == 1, address


def test_a_method_page_opens_with_its_idea_and_key_equations(demo, page):
    for slug in storage.read(demo).methods:
        page.goto((demo / f"methods/{slug}.html").as_uri())
        assert page.locator("h2").first.inner_text() == "The idea", slug
        assert page.evaluate("document.documentElement.scrollHeight") < 7000, slug
        asked = (ROOT / f"templates/methods/{slug}.html").read_text("utf-8").count("ui.key_equation(")
        assert page.locator(".key-equation").count() == asked, slug
        page.locator(".key-equation a[href^='#']").first.click()
        assert page.locator(".block:target .equation, .block:target .code").first.is_visible(), slug


def test_a_stored_site_is_drawn_after_a_key_function_was_renamed(demo):
    site = storage.read(demo)
    for method in site.methods.values():
        for module, lines in method.source.items():
            method.source[module] = [line.replace("def ", "def old_") for line in lines]
    assert b"The idea" in dict(pages.draw(site))["methods/logistic.html"]


def test_no_column_is_cut_on_a_desk(site, page):
    cut = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.ariaLabel)"
    for path in experiment_pages(site):
        page.goto(path.as_uri())
        assert page.locator(".scroll:has(table)").evaluate_all(cut) == [], path


def test_on_a_phone_the_number_that_matters_is_in_view(site, page):
    page.set_viewport_size(PHONE)
    outside = """boxes => boxes.filter(box => {
        const key = box.querySelector("td.key")?.getBoundingClientRect();
        return box.scrollWidth > box.clientWidth + 1 && (!key || key.left < 0 || key.right > innerWidth);
    }).map(box => box.ariaLabel)"""
    for path in experiment_pages(site):
        page.goto(path.as_uri())
        assert page.locator(".scroll:has(td[id^=cell-], [data-sortable])").evaluate_all(outside) == [], path


def test_a_search_matches_whole_names_shows_them_and_survives_back(site, page):
    ranking = next(
        name for name, one in storage.read(site).experiments.items() if one.kind == "complex-ranking"
    )
    page.goto((site / ranking / "index.html").as_uri())
    figure = page.locator("figure:has(table[data-search])").first
    column = figure.locator("th[data-searched]").first.evaluate("heading => heading.cellIndex")
    name = figure.locator("tbody tr").first.locator("td").nth(column).inner_text().split()[0]
    figure.locator("input").fill(name.lower())
    rows = figure.locator("tbody tr:visible")
    found = rows.count()
    assert found and set(figure.locator("mark").all_inner_texts()) == {name}
    page.click(".masthead .site")
    page.go_back()
    assert (figure.locator("input").input_value(), rows.count()) == (name.lower(), found)


def test_sentences_keep_the_space_between_them(site, page):
    """A template's tags can swallow the line break after a full stop."""
    for path in [site / "index.html", site / "claims.html", *experiment_pages(site)]:
        page.goto(path.as_uri())
        text = "\n".join(page.locator("p, figcaption, dd").all_inner_texts())
        assert re.findall(r".{20}[a-z)][.;][A-Z][a-z ].{10}", text) == [], path


def test_a_term_is_spelt_out_once_and_only_in_running_text():
    glossary = Glossary([Term("SVM", "A classifier.", "support vector machine"), Term("dimer", "Two.")])
    page = '<h1>SVM</h1><p title="SVM"><code>SVM</code> SVM+SVM, an SVM, an SVM. Dimers of heterodimers.</p>'
    assert re.sub("<a [^>]+>(.*?)</a>", r"[\1]", glossary.link(page, "")) == page.replace(
        "an SVM,", "an [SVM] (support vector machine),"
    ).replace("Dimers", "[Dimers]")


def test_a_term_is_not_linked_where_it_means_something_else():
    glossary = Glossary([Term("family", "Related interfaces.", not_after=("gene",))])
    linked = glossary.link("<p>Gene family names. A family.</p>", "")
    assert re.sub("<a [^>]+>(.*?)</a>", r"[\1]", linked) == "<p>Gene family names. A [family].</p>"


def test_the_provenance_says_what_each_experiment_publishes(demo):
    text = (demo / "provenance.html").read_text("utf-8")
    assert text.count("Published from the inputs") == len(storage.read(demo).experiments)
    assert "its five strongest edges" in text


def test_every_line_has_its_own_style_and_the_range_suits_the_data():
    rows = [{"method": f"m{k}", "x": x, "y": 0.001 * k * x} for k in range(12) for x in (1, 2)]
    plot = charts.chart("lines", Table.from_records(rows), "x", "y", "x", "y", series="method")
    assert len({mark.style for mark in plot.legend}) == 12
    assert 0.022 <= plot.y.high < 0.03
