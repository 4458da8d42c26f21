"""`kind: complex-classification`, from settings to tables."""

from dataclasses import replace

import numpy as np
import pytest

import reportgen
from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.workers import Workers
from reportgen.experiments import Context
from reportgen.experiments.complex_classification import protocol
from reportgen.experiments.complex_classification import run as complex_classification
from reportgen.network.paper import candidates
from reportgen.network.simulate import simulate
from reportgen.spec.schema import Source


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return simulate(3, proteins=400).write(tmp_path_factory.mktemp("simulated"))


def settings_for(files, **keys):
    sources = {role: Source(path.name, path) for role, path in files.items()}
    return complex_classification.Settings(**sources, **{"folds": 4, "repeats": 2, **keys})


def run(files, jobs=1, **keys):
    with Workers(jobs) as workers:
        return complex_classification.prepare(settings_for(files, **keys), Context(workers, Cache())).run()


@pytest.fixture(scope="module")
def result(files):
    return run(files)


def test_the_scores_follow_from_the_predictions(result):
    metrics = pytest.importorskip("sklearn.metrics")
    measures = {name: getattr(metrics, f"{name}_score") for name in ("accuracy", "precision", "recall")}
    predictions = result.tables["predictions"]
    assert len(result.tables["scores"].rows) == 6
    for row in result.tables["scores"].records():
        column = f"{row['method']}_alpha_{row['alpha']}"
        folds = [predictions.where(repeat=r, fold=k) for r in (1, 2) for k in range(1, 5)]
        for name, measure in {**measures, "f_measure": metrics.f1_score}.items():
            values = [measure(fold.column("label"), np.array(fold.column(column)) > 0) for fold in folds]
            per_repeat = np.reshape(values, (2, 4)).mean(axis=1)
            assert row[name] == pytest.approx(per_repeat.mean(), abs=1e-5)
            assert row[f"{name}_sd"] == pytest.approx(per_repeat.std(ddof=1), abs=1e-5)
        repeats = [predictions.where(repeat=r) for r in (1, 2)]
        precisions = [metrics.average_precision_score(r.column("label"), r.column(column)) for r in repeats]
        assert row["average_precision"] == pytest.approx(np.mean(precisions), abs=1e-5)
        assert row["f_measure"] > 0.6


def test_phase_one_can_be_refitted_from_the_downloads(result):
    svm = pytest.importorskip("sklearn.svm")
    X = np.array([row[3:] for row in result.tables["examples"].rows])
    rows = result.tables["predictions"].where(repeat=2)
    X, y = X[np.array(rows.column("example")) - 1], np.array(rows.column("label"))
    test = np.array(rows.column("fold")) == 3
    peer = svm.SVC(kernel="linear", tol=1e-6).fit(X[~test], y[~test]).decision_function(X[test])
    np.testing.assert_allclose(np.array(rows.column("svm_alpha_0.0"))[test], peer, atol=0.05)


@pytest.mark.parametrize("standardise", [False, True])
def test_no_test_label_reaches_either_phase(files, monkeypatch, standardise):
    """With every label of the first fold turned over, that fold's scores stay, and the others' move."""
    honest = run(files, repeats=1, standardise=standardise).tables["predictions"]
    deal = protocol.stratified_folds

    def deal_and_turn(labels, folds, rng):
        fold = deal(labels, folds, rng)
        labels[fold == 0] ^= 1
        return fold

    monkeypatch.setattr(protocol, "stratified_folds", deal_and_turn)
    turned = run(files, repeats=1, standardise=standardise).tables["predictions"]
    for column in honest.columns[4:]:
        before, after = ([table.where(fold=k).column(column) for k in (1, 2)] for table in (honest, turned))
        np.testing.assert_allclose(before[0], after[0], atol=1e-2)
        assert not np.allclose(before[1], after[1], atol=1e-2)


def test_workers_and_the_order_of_edges_change_nothing(files, result, tmp_path):
    header, *rows = files["network"].read_text().splitlines()
    turned = [",".join([b, a, w]) for a, b, w in map(str.split, reversed(rows))]
    (tmp_path / "network.csv").write_text("\n".join(turned))
    other = {**files, "network": tmp_path / "network.csv"}
    assert run(other, jobs=2) == result
    assert run(files, seed=1).tables["predictions"] != result.tables["predictions"]
    context = Context(Workers(), Cache())
    first, second = (complex_classification.prepare(settings_for(f), context).inputs for f in (files, other))
    assert [read.sha256 for read in first] == [read.sha256 for read in second]


@pytest.mark.parametrize("size", [2, 3])
def test_all_negatives_with_classes_weighted_by_default(files, size):
    found = run(files, size=size, negatives="all", repeats=1)
    counts = dict(found.tables["counts"].rows)
    pool = next(count for what, count in counts.items() if "pool" in what)
    assert len(found.tables["predictions"].rows) == counts["positive examples"] + pool
    assert min(found.tables["scores"].column("recall")) > 0.3
    assert found.facts.balanced
    assert all(c.met for c in found.certificates)


@pytest.mark.parametrize(
    ("catalogue", "keys", "message"),
    [
        (lambda c: len(c) != 3, {}, "no known trimer is there.*0 are listed"),
        (lambda c: len(c) <= 3, {}, "fewer negatives .* than folds: 0 for 4"),
        (len, {"folds": 60}, r"fewer positives \(known trimers in the network\) than folds"),
        (len, {"negatives": 3}, "fewer negatives than folds: 3 for 4"),
        (len, {"repeats": 1000, "alpha": tuple(range(20))}, "above the limit"),
    ],
)
def test_a_study_that_cannot_run_is_refused_before_any_fit(files, tmp_path, catalogue, keys, message):
    path = tmp_path / "complexes.txt"
    path.write_text("\n".join(" ".join(c) for c in simulate(3, proteins=400).complexes if catalogue(c)))
    with pytest.raises(InputError, match=message):
        complex_classification.prepare(
            settings_for({**files, "complexes": path}, **keys), Context(Workers(), Cache())
        )


def test_too_many_candidates_are_refused(files, monkeypatch):
    monkeypatch.setitem(candidates.MAX_PATHS, 3, 100)
    with pytest.raises(InputError, match="too many candidates"):
        run(files)


@pytest.mark.parametrize("keys", ["repeats: 2", "size: 2, repeats: 1, methods: svm, alpha: 0"])
def test_the_page_is_drawn(files, tmp_path, keys):
    spec = tmp_path / "spec.yaml"
    inputs = f"network: '{files['network']}', complexes: '{files['complexes']}'"
    spec.write_text(
        f"title: T\nexperiments:\n  study: {{kind: complex-classification, folds: 3, {inputs}, {keys}}}\n"
    )
    reportgen.build(spec, tmp_path / "site")
    header, *rows = (
        line.split("\t") for line in (tmp_path / "site/study/scores.tsv").read_text().splitlines()
    )
    assert {"method", "alpha", "accuracy", "precision", "recall", "f_measure"} <= set(header)
    best = max(float(row[header.index("f_measure")]) for row in rows)
    assert f"an F-measure of {best:.3f}" in (tmp_path / "site/study/index.html").read_text(encoding="utf-8")


def test_the_papers_protocol_on_yeast_is_near_an_independent_prototype(shared):
    names = {"network": "wiphi.tsv.gz", "complexes": "CYC2008_complex.tab", "domains": "pfam.tsv.gz"}
    settings = settings_for({role: shared / "data/yeast" / name for role, name in names.items()})
    job = complex_classification.prepare(replace(settings, folds=10, repeats=10), Context(Workers(), Cache()))
    prototype = [0.880, 0.896, 0.873, 0.879, 0.880, 0.873]  # the middle of its range over three seeds
    np.testing.assert_allclose(job.run().tables["scores"].column("f_measure"), prototype, atol=0.02)
