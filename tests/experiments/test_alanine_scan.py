"""`kind: alanine-scan`: its scores against SciPy and scikit-learn, leaks, and users' own tables."""

import json
import shutil

import leaks
import numpy as np
import pytest

import reportgen
from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.files import bundled
from reportgen.core.tables.reader import read_table
from reportgen.core.workers import Workers
from reportgen.experiments import Context, alanine_scan
from reportgen.spec.schema import Source
from reportgen.structure.hot_spots import measured, validation
from reportgen.structure.hot_spots.mutations import LETTER_OF, Columns, read_mutations

HELICES = bundled("simulated_structures/charged_helices.pdb")


def prepared(path, structures=None, **keys):
    sources = {"mutations": Source(path.name, path), "structures": structures and Source("s", structures)}
    with Workers(1) as workers:
        return alanine_scan.prepare(alanine_scan.Settings(**sources, **keys), Context(workers, Cache()))


@pytest.fixture(scope="module")
def shipped():
    sheet, columns = read_table(bundled(measured.SHIPPED)), Columns(compare=["FoldX"])
    return measured.from_terms(sheet, read_mutations(sheet, columns)[0], columns)


def test_the_scores_of_the_bundled_model_are_those_of_other_libraries():
    stats, metrics = pytest.importorskip("scipy.stats"), pytest.importorskip("sklearn.metrics")
    result = prepared(bundled(measured.SHIPPED), compare=("FoldX",)).run()
    rows = result.tables["estimates"].where(split="test")
    truth, estimate, called, files = (
        np.array(rows.column(c)) for c in ("measured", "estimate", "called_hot", "file")
    )
    files = np.char.add(files, rows.column("chains"))
    scanned = [files == file for file in set(files) if (files == file).sum() >= 5]
    expected = {
        "r": stats.pearsonr(truth, estimate)[0],
        "within": np.mean([stats.spearmanr(truth[one], estimate[one])[0] for one in scanned]),
        "auc": metrics.roc_auc_score(truth >= 2, estimate),
        "precision": metrics.precision_score(truth >= 2, called),
        "recall": metrics.recall_score(truth >= 2, called),
        "recall_at_2": metrics.recall_score(truth >= 2, estimate >= 2),
        "error": metrics.mean_absolute_error(truth, estimate),
    }
    scores = {row["measure"]: row["value"] for row in result.tables["scores"].where(split="test").records()}
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=0.0006)
    assert result.facts.is_bundled and result.certificates[0].met
    assert scores["r"] >= 0.5 and 0.7 < scores["in_range"] < 0.9
    ours, foldx, _ = result.tables["comparison"].where(split="test", measure="r").records()
    assert foldx["difference"] == pytest.approx(ours["value"] - foldx["value"], abs=0.0015)


@pytest.mark.parametrize("hidden", ["test", "tcr/pmhc"])
def test_no_estimate_range_or_call_sees_its_own_measurement(shipped, hidden, monkeypatch):
    rows = np.flatnonzero(shipped.in_split(hidden) | (shipped.groups == hidden))

    def predict(ddg):
        mutations = [one._replace(ddg=value) for one, value in zip(shipped.mutations, ddg)]
        found = validation.hold_out(shipped._replace(mutations=mutations))
        return np.array([found.scores[validation.MODEL], found.low, found.high, *found.called_hot.values()])[
            :, rows
        ]

    leaks.assert_no_leak(predict, shipped.ddg, rows)
    honest = validation.folds
    monkeypatch.setattr(validation, "folds", lambda data: ((data, mask) for _, mask in honest(data)))
    leaks.assert_leaks(predict, shipped.ddg, rows)


@pytest.mark.parametrize("renamed", [False, True])
def test_a_complex_that_the_bundled_model_knows_is_held_out_with_its_group(shipped, renamed):
    own = shipped.where(np.array([one.file.startswith("1VFB") for one in shipped.mutations]))
    file, shift = ("antibody.pdb", 0) if renamed else ("1vfb.cif", 0.5)
    own = own._replace(
        mutations=[one._replace(file=file, group="", split="test") for one in own.mutations],
        terms=own.terms + shift,
    )
    [(training, _)] = validation.folds(own)
    assert set(shipped.groups[shipped.in_split("develop")]) - set(training.groups) == {"ab/ag+pr/pi"}


@pytest.fixture(scope="module")
def scanned():
    """The simulated helices' residues with a side chain, as `hotspots` gives them."""
    return [row for row in reportgen.hotspots(HELICES).records() if not row["note"]]


def written(row):
    return f"{LETTER_OF[row['residue']]}{row['chain']}{row['number']}A"


def test_a_users_table_gets_the_estimates_of_hotspots_and_a_page_of_its_own(scanned, tmp_path):
    shutil.copy(HELICES, tmp_path / "mine.pdb")
    lines = [
        f"{tmp_path / 'mine'},{written(row)},{4.184 * (row['ddg'] + 1)},{k}" for k, row in enumerate(scanned)
    ]
    lines += [lines[0], "mine,LA999A,1,0", "mine,LA5G,1,0", f"mine,{written(scanned[1])},n.b.,0"]
    (tmp_path / "scan.csv").write_text("\n".join(["structure,mutation,ddG (kJ/mol),<b>tool", *lines]))
    (tmp_path / "spec.yaml").write_text(
        "title: Mine\nexperiments:\n  scan: {kind: alanine-scan, mutations: scan.csv, compare: [<b>tool]}\n"
    )
    reportgen.build(tmp_path / "spec.yaml", out=tmp_path / "site", jobs=1)
    estimates = read_table(tmp_path / "site/scan/estimates.tsv")
    assert estimates.numbers(estimates.need("estimate")).tolist() == [row["ddg"] for row in scanned]
    assert json.loads((tmp_path / "site/scan/results.json").read_text())["inputs"][0]["counts"] == {
        "rows": len(lines),
        "mutations used": len(scanned),
        "rows that are no single mutation to alanine": 1,
        "rows with a bound or no value": 1,
        "residues that the structure lacks": 1,
        "repeats, averaged": 1,
    }
    page = (tmp_path / "site/scan/index.html").read_text("utf-8")
    assert "correlation of 1.00" in page and "off by 1.0 kcal/mol" in page and "these complexes alone" in page
    assert "<b>tool" not in page and "FoldX" not in page and str(tmp_path) not in page


@pytest.mark.parametrize("above", ["..", "{tmp_path}"])
def test_no_folder_outside_the_structures_is_published(scanned, tmp_path, above):
    lines = ["file,mutation,ddg"]
    for folder in ("secret_1", "secret_2"):
        (tmp_path / folder).mkdir()
        shutil.copy(HELICES, tmp_path / folder / "model.pdb")
        file = f"{above.format(tmp_path=tmp_path)}/{folder}/model.pdb"
        lines += [f"{file},{written(row)},{row['ddg']}" for row in scanned]
    (tmp_path / "study").mkdir()
    (tmp_path / "study/scan.csv").write_text("\n".join(lines))
    tables = prepared(tmp_path / "study/scan.csv").run().tables
    assert set(tables["estimates"].column("file")) == {"model.pdb", "model.pdb~2"}
    assert not any("secret" in table.to_tsv() for table in tables.values())


def test_measurements_that_are_all_equal_still_give_a_page(scanned, tmp_path):
    (tmp_path / "scan.csv").write_text("mutation,ddg\n" + "".join(f"{written(row)},0\n" for row in scanned))
    keys = f"kind: alanine-scan, mutations: scan.csv, structures: bundled:simulated_structures/{HELICES.name}"
    (tmp_path / "spec.yaml").write_text(f"title: Mine\nexperiments:\n  scan: {{{keys}}}\n")
    reportgen.build(tmp_path / "spec.yaml", out=tmp_path / "site", jobs=1)
    assert "give no correlation" in (tmp_path / "site/scan/index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            "WA2A,1\nWA3A,1",
            r"line 2: 2 of 2 mutations do not match.*W3 of chain A \(line 3\) is",
        ),
        ("LZ2A,1\nLZ3A,1", "no chain 'Z'. Its chains are A, B"),
        ("L999A,1\nL998A,1", "no alanine mutation of a residue in contact"),
        ("L2G,1\nL3G,1", "no single mutation to alanine"),
    ],
)
def test_a_table_that_does_not_fit_its_structure_is_refused(tmp_path, rows, message):
    (tmp_path / "scan.csv").write_text(f"mutation,ddg\n{rows}\n")
    with pytest.raises(InputError, match=message):
        prepared(tmp_path / "scan.csv", HELICES)


def test_a_residue_of_either_copy_needs_its_chain(tmp_path):
    homodimer = HELICES.with_stem("oily_homodimer")
    rows = list(reportgen.hotspots(homodimer).where(note="").records())
    lines = [f"{row['residue']}{row['number']}ALA,{k}" for k, row in enumerate(rows)]
    (tmp_path / "scan.csv").write_text("\n".join(["mutation,ddg", *lines]))
    with pytest.raises(InputError, match="may be in chain A or B. Add a column 'chain'"):
        prepared(tmp_path / "scan.csv", homodimer)
    (tmp_path / "scan.csv").write_text(
        "\n".join(["mutation,ddg,chain", *(f"{line},{row['chain']}" for line, row in zip(lines, rows))])
    )
    assert prepared(tmp_path / "scan.csv", homodimer).inputs[0].counts["mutations used"] == len(rows)


def test_a_structure_with_several_interfaces_needs_its_sides(tmp_path):
    structure = HELICES.with_stem("helix_with_two_peptides")
    rows = list(reportgen.hotspots(structure, chains="A:B,C").where(note="").records())
    (tmp_path / "scan.csv").write_text("mutation,ddg\n" + "".join(f"{written(row)},1\n" for row in rows))
    with pytest.raises(InputError, match="several interfaces, such as A:B and A:C.*key `chains`"):
        prepared(tmp_path / "scan.csv", structure)
    assert prepared(tmp_path / "scan.csv", structure, chains="A:B,C").inputs[0].counts[
        "mutations used"
    ] == len(rows)


def test_a_group_in_both_splits_is_refused(shipped, tmp_path):
    mutations = [shipped.mutations[0]._replace(split="develop"), *shipped.mutations[1:]]
    (tmp_path / "terms.tsv").write_text(shipped._replace(mutations=mutations).table().to_tsv())
    with pytest.raises(InputError, match="has both develop and test rows"):
        prepared(tmp_path / "terms.tsv")


def test_a_perfect_share_of_a_few_mutations_is_not_certain(shipped):
    stats = pytest.importorskip("scipy.stats")
    own = shipped.where(np.array([one.file.startswith("1BRS") for one in shipped.mutations]))
    own = own._replace(mutations=[one._replace(split="test") for one in own.mutations])
    found = validation.hold_out(own)
    called = int(found.called_hot[validation.MODEL].sum())
    precision = validation.agreement(own, found, own.in_split("test"), [validation.MODEL], 0).of(
        f"{validation.MODEL}/precision"
    )
    expected = stats.binomtest(called, called).proportion_ci(method="wilson")
    assert precision == pytest.approx((1, expected.low, 1), abs=1e-4)
