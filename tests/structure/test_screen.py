"""`kind: interface-screen`, from a spec to its pages."""

import html
import re

import pytest
from peptides import chain, changed, cif, dimer, interface, pdb, shifted
from predictors import boltz, colabfold, multimer, three_models, write

import reportgen
from reportgen import InputError, store
from reportgen.core.files import bundled
from reportgen.structure.hot_spots import scan as scanning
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
    write(folder / "in", files)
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


def page_of(folder, result, **where):
    [slug] = result["tables"]["interfaces"].where(**where).column("page")
    return slug, (folder / f"site/screen/{slug}.html").read_text("utf-8")


def section(page, name):
    """The text under a heading."""
    body = re.search(rf'(?s)<h2 id="{name}">(.*?)<h2', page)[1]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def test_a_page_shows_its_own_contacts_hot_spots_and_bonds(tmp_path, monkeypatch):
    """No residue of so small a complex reaches the real threshold."""
    lenient = scanning.bundled_model()._replace(threshold=0.8)
    monkeypatch.setattr(scanning, "bundled_model", lambda: lenient)
    monkeypatch.setenv("REPORTGEN_CACHE", str(tmp_path / "cache"))
    text = pdb(changed(three_models()[0].atoms, {}, b_factor=0), "EXPDTA    SOLUTION NMR\n")
    result = build(tmp_path, {"x.pdb": text})
    slug, page = page_of(tmp_path, result)
    pair = interface(text)
    total, i, j, distance = pair.electrostatic + pair.desolvation, *pair.contacts
    touching = set(zip(pair.receptor.residue[i[distance <= 5]], pair.ligand.residue[j[distance <= 5]]))
    drawn = re.findall(r"<title>A \w+ (\d+) with B \w+ (\d+): (\S+)</title>", page)
    assert {(int(r) - 1, int(c) - 1): float(e) for r, c, e in drawn} == {
        k: round(total[k], 2) for k in touching
    }
    found = scanning.scan(pair)
    stored = result["tables"]["residues"].where(page=slug)
    assert stored.column("ddg") == [estimate.ddg for estimate in found.estimates]
    hot = sorted((one for one in found.estimates if one.hot_spot), key=lambda one: -one.ddg)
    listed = re.findall(r"([AB]) \w{3} (\d+) \d\.\d \S+ to", section(page, "hot-spots"))
    assert hot and listed == [(one.chain, str(one.number)) for one in hot]
    assert "select hot_spots, " in page
    assert found.bonds and all(f"{bond.distance:.2f}" in section(page, "bonds") for bond in found.bonds)


def test_names_stay_text(screen):
    _, page = page_of(*screen, chains=f"A:{HOSTILE}")
    assert html.escape(HOSTILE) in page and "<b>);" not in page and "1+1 <i>" not in page
    assert not any("quit" in block for block in re.findall(r"<pre.*?</pre>", page, re.DOTALL))


@pytest.fixture(scope="module")
def predicted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("predicted")
    best, alike, failed = three_models()
    files = (
        colabfold([failed], "a_failed") | colabfold([alike], "b_<fair>") | colabfold([best, alike], "c_best")
    )
    return folder, build(folder, files | {"more.tar.gz": ""}, "pae_cutoff: 2")


def test_predictions_are_listed_by_job_and_the_most_confident_first(predicted):
    folder, result = predicted
    assert result["tables"]["interfaces"].column("job") == ["c_best", "b_<fair>", "a_failed"]
    listed = section((folder / "site/screen/index.html").read_text("utf-8"), "interfaces")
    assert re.search("c_best .* 2 of 2 .* b_<fair> .* a_failed A:B no call", listed)
    assert result["tables"]["files"].where(status="not read").column("file") == ["in/more.tar.gz"]


def test_a_predictions_page_has_its_pae_and_marks_the_confident_contacts(predicted):
    slug, page = page_of(*predicted, job="c_best")
    tables, pae = predicted[1]["tables"], three_models()[0].pae
    assert [list(map(int, row.split())) for row in tables["pae"].where(page=slug).column("mean_pae")] == (
        pae.astype(int).tolist()
    )
    contacts = list(tables["contacts"].where(page=slug).records())
    for contact in contacts:
        i, j = int(contact["receptor_residue"].split()[2]) - 1, int(contact["ligand_residue"].split()[2]) + 23
        assert contact["confident"] == (min(pae[i, j], pae[j, i]) < 2)
    confident = sum(contact["confident"] for contact in contacts)
    assert 0 < confident < len(contacts) and "Predicted aligned error of chains A then B" in page
    assert re.search(r'class="dots c8"[^>]* d="([^"]*)"', page)[1].count("M") == confident


def test_an_interface_without_a_call_has_no_hot_spots(predicted):
    slug, page = page_of(*predicted, job="a_failed")
    assert set(predicted[1]["tables"]["residues"].where(page=slug).column("ddg")) == {None}
    assert "has no confidence" in page and 'id="hot-spots"' not in page and "hot_spots" not in page


def test_verify_notices_a_changed_side_file_but_not_changed_line_ends(tmp_path):
    files = boltz(three_models()[:2])
    build(tmp_path, files)
    write(
        tmp_path / "in", {name: text.replace("\n", "\r\n") for name, text in files.items() if ".cif" in name}
    )
    assert reportgen.verify(tmp_path / "site") == []
    write(tmp_path / "in", {"confidence_job_model_0.json": files["confidence_job_model_0.json"] + " "})
    assert any("sha256" in difference.place for difference in reportgen.verify(tmp_path / "site"))


def test_no_folder_above_an_input_is_published_and_a_file_counts_once(tmp_path):
    write(tmp_path / "secret", {"wt/x.pdb": CHARGED})
    (write(tmp_path, multimer(three_models())) / "job").rename(tmp_path / "private")
    inputs = "[secret/wt, secret/wt/x.pdb, private/ranked_0.pdb]"
    (tmp_path / "spec.yaml").write_text(
        f"experiments: {{s: {{kind: interface-screen, structures: {inputs}}}}}"
    )
    reportgen.build(tmp_path / "spec.yaml", tmp_path / "site")
    table = store.read(tmp_path / "site").experiments["s"]["tables"]["interfaces"]
    assert (table.column("file"), table.column("job")) == (["ranked_0.pdb", "wt/x.pdb"], ["ranked_0", ""])
    for path in [*(tmp_path / "site/s").iterdir(), tmp_path / "site/spec.yaml"]:
        assert not re.search("secret|private", path.name + path.read_text("utf-8"))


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
