"""`kind: interface-screen`, from a spec to its pages."""

import html
import re

import pytest
from peptides import chain, changed, cif, dimer, interface, pdb, shifted

import reportgen
from reportgen import InputError, store
from reportgen.core.files import bundled
from reportgen.structure.simulate import docked, peptide

DIMER = dimer()
A, B = chain(DIMER, "A"), chain(DIMER, "B")
CHARGED = bundled("simulated_structures/charged_helices.pdb").read_text()
HOSTILE = "<b>);quit"
FILES = {
    "a/ranked_0.pdb": CHARGED,
    "b/ranked_0.pdb": pdb(DIMER + docked(A, peptide("KDLE", "C"), 180)),
    "b/._ranked_0.pdb": "\0",
    "=1+1 <i>.cif": cif(changed(DIMER, {"chain": "B"}, chain=HOSTILE)),
    "apart.pdb": pdb(A + shifted(B, [50, 0, 0])),
    "cut.pdb": pdb(DIMER)[:1000],
}


def build(folder, files, more=""):
    for name, text in files.items():
        (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "in" / name).write_text(text)
    spec = f"title: T\nexperiments:\n  screen:\n    kind: interface-screen\n    structures: in\n    {more}\n"
    (folder / "spec.yaml").write_text(spec)
    reportgen.build(folder / "spec.yaml", folder / "site")
    return store.read(folder / "site").experiments["screen"]


@pytest.fixture(scope="module")
def screen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screen")
    return folder, build(folder, FILES)


def test_the_table_has_the_commands_rows_and_a_page_per_interface(screen, cli):
    folder, result = screen
    table = result["tables"]["interfaces"]
    printed = [line.split("\t") for line in cli("classify", "in", cwd=folder).stdout.splitlines()[1:]]
    stored = [line.split("\t") for line in table.to_tsv().splitlines()[1:]]
    assert [row[:7] for row in stored] == [row[:7] for row in printed] and len(stored) == 6
    pages = [page for page in table.column("page") if page]
    assert len(set(pages)) == 4 and result["failures"] == 1
    index = (folder / "site/screen/index.html").read_text("utf-8")
    assert all(
        f'href="{page}.html"' in index and (folder / f"site/screen/{page}.html").exists() for page in pages
    )
    assert "do not touch" in index and "truncated" in index and str(folder) not in index


def test_a_page_shows_its_own_contacts_and_hot_spots(screen):
    folder, result = screen
    [slug] = result["tables"]["interfaces"].where(file="in/a/ranked_0.pdb").column("page")
    page, pair = (folder / f"site/screen/{slug}.html").read_text("utf-8"), interface(CHARGED)
    total, i, j, distance = pair.electrostatic + pair.desolvation, *pair.contacts
    touching = set(zip(pair.receptor.residue[i[distance <= 5]], pair.ligand.residue[j[distance <= 5]]))
    drawn = re.findall(r"<title>A \w+ (\d+) with B \w+ (\d+): (\S+)</title>", page)
    assert {(int(r) - 1, int(c) - 1): float(e) for r, c, e in drawn} == {
        k: round(total[k], 2) for k in touching
    }
    hot = result["tables"]["residues"].where(page=slug, chain="A", hot_spot=True).column("number")
    assert hot and hot == [str(r + 1) for r in sorted({r for r, _ in touching}) if total[r].sum() <= -2]
    assert f'select hot_spots, (chain "A" and resi {"+".join(hot)})' in html.unescape(page)


def test_names_stay_text(screen):
    folder, result = screen
    [slug] = result["tables"]["interfaces"].where(chains=f"A:{HOSTILE}").column("page")
    page = (folder / f"site/screen/{slug}.html").read_text("utf-8")
    assert html.escape(HOSTILE) in page and "<b>" not in page and "1+1 <i>" not in page
    assert not any("quit" in block for block in re.findall(r"<pre.*?</pre>", page, re.DOTALL))
    assert "could read their names as commands" in page


def test_past_the_cap_the_largest_get_the_pages(tmp_path):
    files = {f"{k}.pdb": pdb(A + shifted(B, [gap, 0, 0])) for k, gap in enumerate([1.5, 0, 1, 0.5])}
    table = build(tmp_path, files, "pages: 2")["tables"]["interfaces"]
    assert [bool(page) for page in table.column("page")] == [False, True, False, True]
    assert len(list((tmp_path / "site/screen").glob("*.html"))) == 3


def test_a_batch_without_any_interface_still_has_a_page(tmp_path):
    assert build(tmp_path, {"one.pdb": pdb(A)})["finding"].startswith("No interface was called in 1 file.")


def test_bad_settings_are_refused_before_the_work(tmp_path):
    with pytest.raises(InputError, match="two groups of chains"):
        build(tmp_path, {"one.pdb": pdb(A)}, "chains: AB")
