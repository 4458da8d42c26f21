"""What a biologist does on a screen's pages, in Chromium; and what the pictures and scripts hold."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from peptides import chain, dimer, interface, pdb, rotation
from predictors import colabfold, three_models, write

import reportgen
from reportgen import store
from reportgen.core.files import bundled
from reportgen.core.tables.table import Table
from reportgen.site.charts import contact_map
from reportgen.structure.screening.sketch import sketch
from reportgen.structure.simulate import moved

SHIPPED = {path.name: path.read_text() for path in bundled("simulated_structures").iterdir()}


def build(folder, files):
    write(folder, {"spec.yaml": "experiments: {s: {kind: interface-screen, structures: in}}"})
    write(folder / "in", files)
    reportgen.build(folder / "spec.yaml", folder / "site")
    return folder / "site/s", store.read(folder / "site").experiments["s"]["tables"]


@pytest.fixture(scope="module")
def screen(tmp_path_factory):
    best, _, failed = three_models()
    files = SHIPPED | {f"lone_{k}.pdb": pdb(chain(dimer(), "A")) for k in range(8)} | {"cut.pdb": "ATOM"}
    files |= colabfold([best], "a_long_name_of_a_job_P12345_with_Q67890") | colabfold([failed], "failed")
    return build(tmp_path_factory.mktemp("screen"), files)


@pytest.fixture
def visit(browser):
    pages = []

    def visit(path, width=1280):
        pages.append(browser.new_page(viewport={"width": width, "height": 800}))
        pages[-1].goto(path.as_uri())
        return pages[-1]

    yield visit
    for page in pages:
        page.close()


def slug_of(tables, **where):
    [slug] = tables["interfaces"].where(**where).column("page")
    return slug


def test_a_tile_leads_to_its_residues_row_even_after_sorting(screen, visit):
    folder, tables = screen
    slug = slug_of(tables, file="in/charged_helices.pdb")
    labels, page = tables["residues"].where(page=slug).column("label"), visit(folder / f"{slug}.html")
    tiles = page.locator(".tiles a")
    assert tiles.count() == len(labels)
    page.locator('[aria-label="Residues in contact"] th button').nth(1).click()
    for index in (0, len(labels) - 1):
        tiles.nth(index).click()
        row = page.locator("tr:has(:target)")
        assert row.locator("td").first.inner_text() == labels[index] and 0 < row.bounding_box()["y"] < 800


def test_search_finds_a_file_that_got_no_call(screen, visit):
    page = visit(screen[0] / "index.html")
    figure = page.locator("figure", has_text="A row per interface")
    figure.locator("input").fill("cut.pdb")
    [row] = figure.locator("tbody tr:visible").all_inner_texts()
    assert "no call" in row and "error" in row


def test_no_column_is_cut_on_a_desk_and_the_call_is_in_view_on_a_phone(screen, visit):
    folder, tables = screen
    for name in ("index", slug_of(tables, job="failed"), slug_of(tables, file="in/charged_helices.pdb")):
        page = visit(folder / f"{name}.html")
        assert not page.evaluate(
            "[...document.querySelectorAll('.scroll')].some(s => s.scrollWidth > s.clientWidth + 1)"
        )
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        boxes = [heading.bounding_box() for heading in page.locator("th.key").all()]
        assert all(box["x"] >= 0 and box["x"] + box["width"] <= 390 for box in boxes)
        assert name != "index" or len(boxes) == 2


def test_barnase_sorts_by_value_and_its_hot_spots_are_the_strongest_tiles(shared, tmp_path, visit):
    source = shared / "data/alanine/structures/1BRS.pdb.gz"
    folder, tables = build(tmp_path, {source.name: source.read_bytes()})
    slug = slug_of(tables, chains="A:D")
    residues, page = list(tables["residues"].where(page=slug).records()), visit(folder / f"{slug}.html")
    hot = {title.split(":")[0] for title in page.locator(".tiles a:has(.heat3)").all_text_contents()}
    assert hot == {residue["label"] for residue in residues if residue["hot_spot"]} and "A HIS 102" in hot
    table = page.locator('[aria-label="Residues in contact"]')
    table.get_by_role("button", name="Their sum").click()
    strongest = min(residues, key=lambda residue: residue["total"])
    assert table.locator("tbody td").first.inner_text() == strongest["label"]


def test_a_wide_contact_map_is_cut_into_bands_that_fit_a_desk(shared, tmp_path, visit):
    source = shared / "samples/structures/af2_multimer_RAF1_KSR1_MEK1.pdb.gz"
    folder, tables = build(tmp_path, {source.name: source.read_bytes()})
    widest = max(tables["contacts"].records(), key=lambda contact: contact["column"])
    page, contacts = visit(folder / f"{widest['page']}.html"), tables["contacts"].where(page=widest["page"])
    bands = page.locator("#table-contacts .scroll")
    assert bands.count() > 1 and bands.evaluate_all("all => all.every(s => s.scrollWidth <= s.clientWidth)")
    assert bands.locator(".canvas .area").count() == len(contacts.rows)


def test_a_band_of_a_contact_map_has_only_the_rows_that_touch_it():
    down, across = ([{"label": f"{side}{k}", "hot_spot": False} for k in range(3)] for side in "AB")
    contacts = Table(["row", "column", "energy"], [[0, 0, -1], [2, 1, -2], [1, 2, -3], [2, 2, 1]])
    plot = contact_map.plot(down, across, contacts, [1, 2])
    assert [tick.label for axis in (plot.x, plot.y) for tick in axis.ticks] == ["B1", "B2", "A1", "A2"]
    centres = {mark.label: np.mean(mark.strokes[0], axis=0).round().tolist() for mark in plot.marks}
    assert centres == {"A2 with B1: -2": [0, 1], "A1 with B2: -3": [1, 0], "A2 with B2: 1": [1, 1]}


def test_a_sketch_ignores_the_files_axes_and_faces_touch_when_closed():
    atoms = three_models()[0].atoms
    pair = interface(pdb(atoms))
    drawn = sketch(pair)
    assert sketch(interface(pdb(moved(atoms, rotation(3), [40, -9, 7])))).cells == drawn.cells
    receptor, ligand = np.split(np.array(drawn.cells), [len(pair.touching_residues[0])])
    assert all(len(np.unique(face, axis=0)) == len(face) for face in (receptor, ligand))
    rows, columns = map(np.searchsorted, pair.touching_residues, pair.touching_pairs)
    apart = np.linalg.norm(receptor[:, None] - ligand, axis=2)
    assert apart[rows, columns].mean() < 0.6 * apart.mean()
    left, right = (np.mean([x for s in drawn.backbones if s.side == k for x, _ in s.points]) for k in (0, 1))
    assert left < 0 < right


RUN_SCRIPT = """
import json, sys
from pymol import cmd
cmd.load(sys.argv[1])
cmd.load(sys.argv[2])
shown = set()
cmd.iterate("rep sticks and name CA", "shown.add((model, chain, resi))", space={"shown": shown})
print(json.dumps(sorted(resi for _, _, resi in shown)))
"""


@pytest.mark.skipif(not shutil.which("pymol"), reason="needs PyMOL")
@pytest.mark.parametrize("file, chains", [("charged_helices.pdb", "A:B"), ("ring_in_a_crystal.pdb", "A:A-2")])
def test_the_pymol_script_shows_the_residues_in_contact(screen, file, chains):
    folder, tables = screen
    slug = slug_of(tables, file=f"in/{file}", chains=chains)
    python = Path(shutil.which("pymol")).with_name("python3")
    words = [python, "-c", RUN_SCRIPT, folder.parents[1] / "in" / file, folder / f"{slug}.pml"]
    printed = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    assert json.loads(printed.splitlines()[-1]) == sorted(
        tables["residues"].where(page=slug).column("number")
    )
    assert "Error" not in printed and (folder / f"{slug}.cxc").exists() == (chains == "A:B")
