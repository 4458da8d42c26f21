"""Looking up a protein and opening a complex, in a real browser and from a folder."""

import json

import predictors
import pytest
from ranking_inputs import dense, network_of, write_edges

import reportgen
from reportgen.core.tables.table import Table
from reportgen.experiments.complex_ranking.lookup import mean_weights_between
from reportgen.network.export.jobs import job_name
from reportgen.network.sets import ProteinSets
from reportgen.results import storage
from reportgen.site import search
from reportgen.site.charts import complex_map

HOSTILE = "<img/src=x>&q=</script>"
TRIMER = [("YAL001C", "YBR002W", 9), ("YAL001C", "YCR003W", 8), ("YBR002W", "YCR003W", 7)]
EDGES = [*TRIMER, ("YCR003W", "YDR004C", 2), ("YDR004C", HOSTILE, 1), ("YER005W", "YFR006W", 5)]


def built(folder, **experiments):
    (folder / "spec.yaml").write_text(json.dumps({"title": "T", "experiments": experiments}))
    reportgen.build(folder / "spec.yaml", folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    write_edges(folder / "edges", EDGES)
    write_edges(folder / "second", [("YAL001C", "YBR002W", 300), ("YBR002W", "YDR004C", 100)])
    (folder / "names").write_text("orf\tgene\taliases\nYAL001C\tABC1\tOLD7\nYBR002W\tABC11\t\n")
    (folder / "known").write_text("YAL001C YBR002W\nYER005W YFR006W\n")
    labelled = {"names": "names", "complexes": "known", "model": "bundled:ranking_model.json"}
    return built(
        folder,
        trimers={"kind": "complex-ranking", "network": "edges", "rows": 1, "size": 3, **labelled},
        both={"kind": "complex-ranking", "network": ["edges", "second"], "size": "any"},
        screen={"kind": "interface-screen", "structures": "bundled:simulated_structures/oily_homodimer.pdb"},
    )


@pytest.fixture
def page(browser):
    """A page that may have no error and ask nothing of another host."""
    problems = []
    with browser.new_page(viewport={"width": 375, "height": 700}) as opened:
        opened.on("pageerror", lambda error: problems.append(str(error)))
        opened.on("requestfailed", lambda request: problems.append(request.url))
        opened.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))
        yield opened
    assert problems == []


def look_up(page, site, name):
    page.goto((site / "methods/index.html").as_uri())
    page.fill(".masthead input", name)
    with page.expect_navigation():
        page.press(".masthead input", "Enter")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    return page.inner_text("#answer")


def follow(page, locator):
    with page.expect_navigation():
        locator.click()


def cells(scope, column):
    return scope.locator(f"td:nth-child({column})").all_inner_texts()


@pytest.mark.parametrize(
    "name", ["YAL001C", "abc1", " old7 ", "Abc1p", "4932.YAL001C", "sp|YAL001C|ABC1_YEAST"]
)
def test_any_name_finds_the_sets_in_every_ranking_however_low_they_rank(page, site, name):
    text = look_up(page, site, name)
    assert "ABC1 (YAL001C) is in" in text and "ABC11 (9), YCR003W (8)" in text and "ABC11 (YBR" not in text
    for section, experiment in zip(page.locator("#answer section").all(), ("trimers", "both"), strict=True):
        listed = storage.read(site).experiments[experiment].tables["listed"].records()
        wanted = [str(row["rank"]) for row in listed if "YAL001C" in row["proteins"].split()]
        assert cells(section, 1) == wanted and len(wanted) > 1
    assert page.get_attribute("a:text('SGD')", "href") == "https://www.yeastgenome.org/locus/YAL001C"


def test_no_sets_is_told_from_no_such_protein(page, site):
    assert "YER005W is in the network, but in none of the" in look_up(page, site, "YER005W")
    assert "ABC is not in any network" in (text := look_up(page, site, "ABC")) and "ABC1, ABC11" in text


def test_a_miss_says_which_names_the_site_lacks(page, site):
    assert "UniProt, the site has none of those: try a name like ABC1" in look_up(page, site, "P06782")
    assert "5 of the 7 proteins have no gene name here" in look_up(page, site, "XYZ9")
    assert "here" not in look_up(page, site, "YPR999W")


def test_the_tables_own_search_leads_on_to_every_rank(page, site):
    page.goto((site / "trimers/index.html").as_uri())
    page.fill(".search input", "YDR004C")
    assert page.inner_text(".search output").startswith("0 of 1 rows")
    follow(page, page.locator(".search output a"))
    assert "YDR004C is in" in page.inner_text("#answer")


def test_folded_candidates_cut_no_column_on_a_desk(browser, tmp_path):
    name = "Protein_of_a_long_name_{}".format
    write_edges(tmp_path / "edges", [(name(k), name(k + 1), 1.2345) for k in range(9)])
    (tmp_path / "known").write_text(f"{name(0)} {name(1)} {name(2)}\n")
    failed = predictors.three_models()[2]
    predictors.write(tmp_path / "folded", predictors.colabfold([failed], job_name([name(0), name(1)])))
    keys = {"network": "edges", "complexes": "known", "model": "bundled:ranking_model.json", "size": 2}
    site = built(tmp_path, r={"kind": "complex-ranking", "predictions": "folded", **keys})
    with browser.new_page(viewport={"width": 1280, "height": 800}) as desk:
        desk.goto((site / "r/index.html").as_uri())
        box = desk.locator(".scroll:has([data-rank])")
        assert "folded A:B: no call" in box.inner_text()
        assert box.evaluate("box => box.scrollWidth <= box.clientWidth + 1")


def test_the_overview_says_if_the_method_was_chosen_on_this_network(shared, demo, tmp_path):
    files = {"network": "collins2007.txt.gz", "complexes": "CYC2008_complex.tab"}
    paths = {key: str(shared / "data/yeast" / file) for key, file in files.items()}
    site = built(tmp_path, r={"kind": "complex-ranking", "size": 2, "compare": [], "repeats": 1, **paths})
    assert "chosen by its scores on Collins" in (site / "index.html").read_text("utf-8")
    assert "chosen by its scores" not in (demo / "index.html").read_text("utf-8")


def test_a_name_stays_text(page, site):
    look_up(page, site, "YDR004C")
    follow(page, page.get_by_role("link", name=HOSTILE).first)
    assert f"{HOSTILE} is in" in page.inner_text("#answer") and page.locator("img").count() == 0


def test_a_screened_file_is_found_by_its_name(page, site):
    look_up(page, site, "oily_homodimer")
    follow(page, page.locator("#answer td a").first)
    assert "/screen/" in page.url and "oily_homodimer" in page.inner_text("h1")


def test_a_row_opens_its_set_and_back_returns_to_the_answer(page, site):
    page.goto((site / "trimers/index.html").as_uri())
    follow(page, page.locator("#table-ranking a[href*='rank=']").first)
    text = page.inner_text("main")
    assert text.startswith("ABC1 ABC11 YCR003W") and "Only this set has YCR003W." in text
    assert cells(page.get_by_role("group", name="Evidence"), 3) == ["9", "8", "7"]
    assert cells(page.get_by_role("group", name="Rivals"), 1)[0] == "2"
    before = look_up(page, site, "ABC1")
    follow(page, page.locator("#answer td a").first)
    page.go_back()
    assert page.inner_text("#answer") == before and page.input_value(".masthead input") == "ABC1"


def test_a_dot_of_the_map_opens_its_set_with_each_networks_evidence(page, site):
    page.goto((site / "both/index.html").as_uri())
    dot = page.locator(".map .dots:has(title)").filter(has_text="YAL001C YBR002W").first
    with page.expect_navigation():
        dot.dispatch_event("click")
    first_edge = page.get_by_role("group", name="Evidence").locator("tbody tr").first
    assert cells(first_edge, 4) + cells(first_edge, 5) == ["9", "300"]


def test_without_scripts_the_box_leads_to_the_tables(browser, site):
    with browser.new_page(java_script_enabled=False) as bare:
        bare.goto((site / "index.html").as_uri())
        bare.fill(".masthead input", "ABC1")
        follow(bare, bare.locator(".masthead button"))
        table = bare.get_attribute("a:text('proteins.tsv')", "href")
    assert "YAL001C\tABC1\tOLD7\t1 " in (site / table).read_text()


@pytest.mark.parametrize(
    ("ids", "aliases", "wanted"),
    [
        (["P2RY12", "TP53", "MYC"], ["", "", ""], []),
        (["P2RY12", "TP53", "MYC"], ["Q9H244", "7157|P04637", ""], [("UniProt", True)]),
        (["1", "2", "3"], ["", "", ""], []),
        (["ENSG00000141510", "FBgn0039044", "FBgn0000490"], ["", "", ""], [("FlyBase", False)]),
    ],
)
def test_an_id_is_linked_only_where_its_kind_is_certain(site, ids, aliases, wanted):
    proteins = Table.from_columns({"protein": ids, "aliases": aliases})
    result = storage.read(site).experiments["both"]._replace(tables={"proteins": proteins})
    assert [(database.name, database.by_alias) for database in search.databases(result)] == wanted


def test_the_maps_closeness_equals_brute_force():
    network, sets = network_of(EDGES), [[0, 4], [1, 2, 3], [3, 4], [5, 6]]
    weights = dense(network, network.weights)
    wanted = [weights[a][:, b].mean() for a in sets for b in sets]
    assert mean_weights_between(network, ProteinSets.of(sets)).ravel() == pytest.approx(wanted)


def test_islands_of_the_map_do_not_touch():
    groups = complex_map.islands({rank: rank // 7 * 7 or None for rank in range(1, 200)})
    island = {rank: number for number, group in enumerate(groups) for rank, _ in group}
    at = complex_map.place(groups)
    assert len(set(at.values())) == len(island) == 199
    touching = [(a, b) for a in at for b in at if max(abs(p - q) for p, q in zip(at[a], at[b])) == 1]
    assert touching and all(island[a] == island[b] for a, b in touching)


def test_rad51_and_snf1_in_wiphi(page, shared, tmp_path):
    files = {"network": shared / "data/yeast/wiphi.tsv.gz", "names": shared / "data/yeast/names.tsv.gz"}
    site = built(tmp_path, r={"kind": "complex-ranking", "rows": 20} | {k: str(v) for k, v in files.items()})
    for gene in ("RAD51", "SNF1"):
        look_up(page, site, gene)
        wanted = reportgen.rank(**files, protein=gene, top=10)
        assert cells(page, 1) == [f"{rank:,}" for rank in wanted.column("rank")]
        assert cells(page, 2) == wanted.column("genes") and all(gene in row.split() for row in cells(page, 2))
        assert wanted.column("rank")[0] > 20
    assert page.get_attribute("a:text('UniProt')", "href").endswith("/P06782")
