import csv
import dataclasses

import numpy as np
import peptides
import pytest
from conftest import ROOT

import reportgen
from reportgen import store
from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.files import bundled
from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.evaluation import learners
from reportgen.experiments import Context, interface_classification, table_classification
from reportgen.experiments.feature_study.dataset import Dataset, plan_folds
from reportgen.experiments.feature_study.settings import StudySettings
from reportgen.experiments.feature_study.study import common_learners
from reportgen.spec.schema import Source
from reportgen.structure.classification import labelled
from reportgen.structure.simulate import peptide, pushed

HERE = Context(Workers(), Cache())
QUICK = {"folds": 3, "inner_folds": 2, "repeats": 1, "l1": (0, 0.3)}


def table_job(tmp_path, columns, **settings):
    path = tmp_path / "table.tsv"
    path.write_text(columns if isinstance(columns, str) else Table.from_columns(columns).to_tsv())
    settings = table_classification.Settings(table=Source("table.tsv", path), **QUICK | settings)
    return table_classification.prepare(settings, HERE)


def example(n=90, p=8, k=2, shift=3.0, seed=0):
    rng = np.random.default_rng(seed)
    y, X = np.arange(n) % k, rng.normal(size=(n, p))
    X[:, :k] += shift * np.eye(k)[y]
    return {f"x{j}": X[:, j] for j in range(p)} | {"label": np.array(["a", "<b>", "=c"])[y]}


def score(result, method, column="accuracy", protocol="nested"):
    (value,) = result.tables["scores"].where(method=method, protocol=protocol).column(column)
    return value


@pytest.mark.parametrize("k", [2, 3])
def test_a_planted_signal_is_found_whatever_the_units_and_scores_follow_from_the_predictions(tmp_path, k):
    peer = pytest.importorskip("sklearn.metrics")
    columns = example(k=k)
    result = table_job(tmp_path, columns | {"x7": columns["x7"] * 1e5}, repeats=2).run()
    assert set(result.tables["weights"].column("feature")[:k]) == {f"x{j}" for j in range(k)}
    assert all(one.met for one in result.certificates)
    average = {"pos_label": result.facts.study.positive} if k == 2 else {"average": "macro"}
    repeats = [result.tables["predictions"].where(repeat=r) for r in (1, 2)]
    for method in ("rslda", "pca+lda", "svm", "rvm"):
        assert score(result, method) > 0.85
        f = np.mean([peer.f1_score(rows.column("label"), rows.column(method), **average) for rows in repeats])
        assert score(result, method, "f_measure") == pytest.approx(f, abs=1e-5)


def test_on_noise_the_nested_protocol_is_at_chance_and_the_papers_is_not(tmp_path):
    results = [table_job(tmp_path, example(40, 200, shift=0, seed=seed)).run() for seed in range(8)]
    assert np.mean([score(result, "rslda") for result in results]) == pytest.approx(0.5, abs=0.07)
    assert np.mean([score(result, "rslda", protocol="paper") for result in results]) > 0.6


@pytest.mark.parametrize("named", [True, False])
def test_groups_and_copies_stay_together_so_memorising_them_gains_nothing(tmp_path, named):
    columns = {name: np.repeat(values, 3) for name, values in example(60, 80, shift=0).items()}
    if named:
        columns |= {"x0": np.arange(180) % 3, "group": np.arange(180) // 3}
    result = table_job(tmp_path, columns).run()
    assert np.ptp(np.reshape(result.tables["predictions"].column("fold"), (60, 3)), axis=1).max() == 0
    assert score(result, "rslda") < 0.68
    assert score(result, "rslda", protocol="paper") > 0.85


def test_a_test_row_shapes_no_other_rows_call():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 6)), np.arange(60) % 2
    data = Dataset({}, [], X, ["a", "b"], y, 1, np.arange(60), y, True)
    settings = StudySettings(**QUICK)
    fold = plan_folds(data, settings, "", "rows")[0]
    wild = X.copy()
    wild[fold.test[0]] = 1e4 * rng.normal(size=6)
    before, after = (
        {name: learn(fold) for name, learn in common_learners(data._replace(X=rows), settings).items()}
        for rows in (X, wild)
    )
    for method, answer in before.items():
        assert np.array_equal(answer.calls[1:], after[method].calls[1:])
        assert answer.chosen == after[method].chosen


def test_kernel_machines_are_fitted_to_a_sample_of_a_long_table(tmp_path, monkeypatch):
    monkeypatch.setattr(learners, "MOST_KERNEL_ROWS", 30)
    result = table_job(tmp_path, example(150, k=3)).run()
    assert result.facts.study.kernel_sample == 30
    assert score(result, "svm") > 0.8


def test_features_that_never_vary_and_the_fewest_rows_still_give_a_report(tmp_path):
    flat = table_job(tmp_path, {"x": [1.5] * 12, "z": [0] * 12, "label": [0, 1] * 6}).run()
    assert score(flat, "rslda") == 0.5
    assert score(table_job(tmp_path, example(6, 2, shift=30)).run(), "rslda") == 1


GOOD = "id,x,z,label\n" + "".join(f"{k},{k % 5}.5,{k * k},{'ab'[k % 2]}\n" for k in range(12))


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        (GOOD.replace("label", "kind"), {}, "no column named label"),
        (GOOD, {"label": "lable"}, "Did you mean 'label'"),
        (GOOD, {"ignore": ("x", "z")}, "no column of numbers"),
        (GOOD, {"group": "label"}, "both label and group"),
        (GOOD, {"positive": "c"}, "no class 'c'"),
        (GOOD, {"folds": 13}, "too few for 13 folds"),
        (GOOD.replace("x,z", "x,x"), {}, "2 columns named 'x'"),
        (GOOD.replace(",b", ",a"), {}, "1 distinct values"),
        (GOOD + "12,1,2,c\n", {}, "class 'c' has too few"),
        (GOOD + "12,1,2,NA\n", {}, "line 14: .* missing value"),
        (GOOD + "12,,2,a\n", {}, "line 14: .*'x'"),
        (GOOD.replace(".5,", ".5%,"), {}, "line 2: '0.5%' in column 'x'"),
        (GOOD + "12,1e99,2,a\n", {}, "line 14: .* beyond"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_table_is_refused_before_any_work(tmp_path, text, settings, message):
    with pytest.raises(InputError, match=message):
        table_job(tmp_path, text, **settings)


def test_a_label_in_another_letter_case_is_the_same_class(tmp_path):
    clean = GOOD.replace(",a", ",yes") + "12,1,2,yes\n"
    assert table_job(tmp_path, clean.replace("yes", "YES", 1)).inputs == table_job(tmp_path, clean).inputs


def test_an_id_column_is_no_feature_and_the_checksum_is_of_the_values(tmp_path):
    (plain,), (european,) = (
        table_job(tmp_path, text).inputs for text in (GOOD, GOOD.replace(",", ";").replace(".", ","))
    )
    assert plain == european
    assert plain.counts["features"] == 2
    assert table_job(tmp_path, GOOD.replace("0.5", "0.6")).inputs[0].sha256 != plain.sha256


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Fourteen pairs of helices, oily or polar. Pair 1 shares a chain with pair 0."""
    place, rng, lines = tmp_path_factory.mktemp("labelled"), np.random.default_rng(0), []
    sequences = [
        ["".join(rng.choice(list(["AFILMVW", "DEKNQRS"][k % 2]), 30)) for _ in "AB"] for k in range(14)
    ]
    sequences[1][0] = sequences[0][0]
    for k, (a, b) in enumerate(sequences):
        first = peptide(a, "A")
        (place / f"1x{k:02}.pdb").write_text(peptides.pdb(first + pushed(first, peptide(b, "B"))))
        lines.append(f"1X{k:02}\tA:B\t{['Obligate', 'non-obligate'][k % 2]}\n")
    (place / "labels.tsv").write_text("PDB ID\tchains\tlabel\n" + "".join(lines))
    return place


def test_structures_and_their_feature_table_give_one_study_and_a_rebuild_measures_nothing(
    folder, tmp_path, monkeypatch
):
    settings = interface_classification.Settings(labels=Source("labels", folder / "labels.tsv"), **QUICK)
    context = Context(Workers(), Cache(tmp_path / "cache"))
    job = interface_classification.prepare(settings, context)
    first = job.run()
    assert first.tables["features"].column("family") == ["f1", *(f"f{k}" for k in range(1, 14))]
    assert score(first, "interface-model") > 0.8

    (tmp_path / "features.tsv").write_text(first.tables.pop("features").to_tsv())
    from_table = dataclasses.replace(
        settings, labels=None, features=Source("features", tmp_path / "features.tsv")
    )
    assert interface_classification.prepare(from_table, HERE).run().tables == first.tables
    monkeypatch.setattr(labelled.descriptors, "describe", None)
    assert interface_classification.prepare(settings, context).inputs == job.inputs


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1x00\tA:Z\tobligate", "1x00.pdb: has no protein chain 'Z'"),
        ("9zzz\tA:B\tobligate", "no file .*9zzz.cif.gz.*reportgen fetch"),
        ("1.00E+96\tA:B\tobligate", "not a PDB id"),
        ("1x00\tB:A\ttransient", "repeats the interface of line 2"),
        ("1x01\tAB\tobligate", "two groups of chains"),
        ("1x01\tA:B\tstrong", "'strong' .* not understood"),
        ("\tA:B\tobligate", "names no structure"),
    ],
)
def test_a_bad_row_of_a_label_table_is_named(folder, tmp_path, row, message):
    (tmp_path / "labels.tsv").write_text(f"pdb_id\tchains\tlabel\n1x00\tA:B\tobligate\n{row}\n")
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        labelled.from_structures(tmp_path / "labels.tsv", folder, *HERE)


def test_an_absolute_path_is_not_published(folder, tmp_path):
    (tmp_path / "labels.tsv").write_text(f"file\tchains\tlabel\n{folder / '1x00.pdb'}\tA:B\tobligate\n")
    found = labelled.from_structures(tmp_path / "labels.tsv", tmp_path, *HERE)
    assert found.about["file"] == ["1x00.pdb"]
    for local in ("/home/me/1x00.pdb", r"C:\me\1x00.pdb"):
        (tmp_path / "features.tsv").write_text(found.table().to_tsv().replace("1x00.pdb", local))
        assert labelled.from_features(tmp_path / "features.tsv").about["file"] == ["1x00.pdb"]


def test_the_recalled_list_has_the_papers_counts_and_is_marked():
    path = bundled("zhu_model_recalled.tsv")
    rows = list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))
    assert [sum(row["label"] == label for row in rows) for label in ("obligate", "transient")] == [75, 62]
    assert labelled.pdb_ids(path) == sorted({row["pdb_id"] for row in rows})
    assert "model-recalled" in (ROOT / "specs/zhu.yaml").read_text("utf-8")


def test_shuffled_labels_on_the_shipped_table_score_at_chance(tmp_path):
    found = labelled.from_features(bundled("interfaces.tsv.gz"))
    shuffled = found._replace(labels=np.random.default_rng(0).permutation(found.labels))
    (tmp_path / "features.tsv").write_text(shuffled.table().to_tsv())
    settings = interface_classification.Settings(features=Source("f", tmp_path / "features.tsv"), **QUICK)
    result = interface_classification.prepare(settings, HERE).run()
    for value in result.tables["scores"].where(protocol="nested").column("balanced_accuracy"):
        assert value == pytest.approx(0.5, abs=0.055)
    assert result.claims[0].verdict == "does not hold"
    predictions = result.tables["predictions"]
    assert len(set(zip(predictions.column("family"), predictions.column("fold")))) == 523


def test_both_kinds_build_and_the_number_of_workers_changes_nothing(folder, tmp_path):
    bare = labelled.from_structures(folder / "labels.tsv", folder, *HERE)
    bare = bare._replace(homomer=None, contacts=None, descriptors=None)
    (tmp_path / "bare.tsv").write_text(bare.table().to_tsv())
    (tmp_path / "table.tsv").write_text(Table.from_columns(example(30, 4, 3)).to_tsv())
    quick = "folds: 3, inner_folds: 2, repeats: 1, l1: 0"
    (tmp_path / "spec.yaml").write_text(
        f"experiments:\n  table: {{kind: table-classification, table: table.tsv, {quick}}}\n"
        f"  bare: {{kind: interface-classification, features: bare.tsv, {quick}}}\n"
    )
    for jobs in (1, 2):
        reportgen.build(tmp_path / "spec.yaml", tmp_path / f"site{jobs}", jobs=jobs)
    assert store.read(tmp_path / "site1") == store.read(tmp_path / "site2")
    assert "&lt;b&gt;" in (tmp_path / "site1/table/index.html").read_text("utf-8")
    assert "cannot be shown apart" in (tmp_path / "site1/bare/index.html").read_text("utf-8")
