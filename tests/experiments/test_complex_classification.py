"""`kind: complex-classification`, from settings to tables."""

import re

import leaks
import numpy as np
import pytest
from conftest import OTHER_ARITHMETIC

import reportgen
from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.workers import Workers
from reportgen.evaluation.intervals import Estimate
from reportgen.experiments import Context, network_inputs
from reportgen.experiments.complex_classification import performance, protocol
from reportgen.experiments.complex_classification import run as complex_classification
from reportgen.experiments.complex_classification.claims import claims
from reportgen.experiments.complex_classification.design import Model, design_for
from reportgen.network.paper import candidates, two_phase
from reportgen.network.simulate import simulate
from reportgen.spec.schema import Source


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return simulate(3, proteins=400).write(tmp_path_factory.mktemp("simulated"))


def yeast(shared):
    names = {"network": "wiphi.tsv.gz", "complexes": "CYC2008_complex.tab", "domains": "pfam.tsv.gz"}
    return {role: shared / "data/yeast" / name for role, name in names.items()}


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
    X[:, :5] *= result.facts.weight_scale
    rows = result.tables["predictions"].where(repeat=2)
    X, y = X[np.array(rows.column("example")) - 1], np.array(rows.column("label"))
    test = np.array(rows.column("fold")) == 3
    peer = svm.SVC(kernel="linear", tol=1e-6).fit(X[~test], y[~test]).decision_function(X[test])
    np.testing.assert_allclose(np.array(rows.column("svm_alpha_0.0"))[test], peer, atol=0.05)


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize(
    ("method", "leaky_columns"),
    [("svm", 7), ("svm+svm", 7), ("svm+svm", 11), ("svm+rvm", 7), ("svm+rvm", 11)],
)
def test_no_test_label_reaches_either_phase(files, monkeypatch, standardise, method, leaky_columns):
    """The leak is planted in one phase at a time, which is known by its seven or eleven features."""
    settings = settings_for(files, methods=(method,), alpha=(0.5,), standardise=standardise)
    matched, _ = network_inputs.read(settings)
    task = protocol.Task((), settings, matched, design_for(settings, matched))
    sample = protocol.draw(task, 0)
    hidden = np.flatnonzero(sample.fold == 0)

    def predict(labels):
        [repeat] = protocol.cross_validate(task, [sample._replace(labels=labels)])
        return repeat.models[method, 0.5].scores[hidden]

    leaks.assert_no_leak(predict, sample.labels, hidden)
    honest = two_phase.fit

    def leaky(model, features, composition, labels, training, standardise):
        if features[0].shape[1] == leaky_columns:
            training = [np.arange(len(labels))] * len(training)
        return honest(model, features, composition, labels, training, standardise)

    monkeypatch.setattr(two_phase, "fit", leaky)
    leaks.assert_leaks(predict, sample.labels, hidden)


def reweighted(files, folder, change):
    header, *rows = files["network"].read_text().splitlines()
    rows = [f"{a}\t{b}\t{change(float(w))!r}" for a, b, w in map(str.split, rows)]
    (folder / "network.tsv").write_text("\n".join([header, *rows]))
    return {**files, "network": folder / "network.tsv"}


@pytest.mark.parametrize("factor", [100, 1 / 128.3])
def test_the_unit_of_the_weights_changes_no_score(files, result, tmp_path, factor):
    other = run(reweighted(files, tmp_path, lambda w: w * factor))
    for name in ("predictions", "scores", "differences", "whole_network"):
        assert other.tables[name] == result.tables[name]
    for feature, expected in (("F3", factor), ("F6", 1)):
        given, shown = (np.array(one.tables["examples"].column(feature)) for one in (result, other))
        assert shown == pytest.approx(expected * given, rel=1e-5)


def test_another_arithmetic_verifies_the_site(files, tmp_path, cli):
    """An unweighted network is the hard case: many examples are equal, and many scores are exactly 0."""
    inputs = ", ".join(
        f"{role}: '{path}'" for role, path in reweighted(files, tmp_path, lambda w: 1.0).items()
    )
    study = f"kind: complex-classification, folds: 4, repeats: 1, {inputs}"
    studies = f"  trimers: {{{study}}}\n  dimers: {{{study}, size: 2, negatives: all}}\n"
    (tmp_path / "spec.yaml").write_text(f"title: T\nexperiments:\n{studies}")
    reportgen.build(tmp_path / "spec.yaml", tmp_path / "site")
    done = cli("verify", "site", "--spec", "spec.yaml", "--jobs", 1, cwd=tmp_path, env=OTHER_ARITHMETIC)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_interval_is_never_empty_and_more_repeats_do_not_shrink_it(result):
    for row in result.tables["scores"].records():
        assert 0 <= row["f_measure_low"] < row["f_measure"] < row["f_measure_high"] <= 1
    labels, model = np.repeat([1, 0], [10, 50]), Model("svm", 0.0)
    sample = protocol.Sample(np.arange(60), labels, np.arange(60) % 5)
    for count in (1, 30):
        faultless = [protocol.Repeat(sample, None, {model: protocol.Validated(labels - 0.5)}, {}, 0)] * count
        found = {model: performance.Performance.of(model, faultless)}
        estimate = performance.resampled(found, faultless, 0).of(model.column)
        assert estimate.value == 1 and 0.8 < estimate.low < 0.9


@pytest.mark.parametrize(
    ("intervals", "verdicts"),
    [
        ([(0.2, 0.1, 0.3), (0.2, 0.1, 0.3)], ["holds", "does not hold"]),
        ([(0.2, 0.1, 0.3), (-0.1, -0.3, 0.1)], ["partly holds", "does not hold"]),
        ([(0.1, -0.1, 0.3), (0.1, -0.1, 0.3)], ["not settled", "not settled"]),
        ([(-0.2, -0.3, -0.1), (-0.2, -0.3, -0.1)], ["does not hold", "holds"]),
        ([], ["not tested", "not tested"]),
    ],
)
def test_verdicts_follow_the_intervals(intervals, verdicts):
    compared = [
        performance.Comparison(Model(method, 0), Model("svm", 0), Estimate(*interval), 0, 0)
        for method in ("svm+svm", "svm+rvm")
        for interval in intervals
    ]
    found = claims(candidates.Examples(None, None, 10, 9, 0), compared)
    assert [claim.verdict for claim in found] == ["does not hold", *verdicts, "not tested"]


def test_the_domain_kernel_is_tested_only_with_domains(files):
    keys = {"methods": ("svm+svm",), "alpha": (0.5, 0), "repeats": 1}
    bare = {role: path for role, path in files.items() if role != "domains"}
    found = run(bare, **keys)
    assert found.claims[-1].verdict == "not tested" and not found.tables["differences"].rows
    assert run(files, **keys).claims[-1].verdict != "not tested"


def test_repeats_that_share_a_pass_give_the_same_result(files, result, monkeypatch):
    monkeypatch.setattr(complex_classification, "PATHS_PER_EXAMPLE", 1)
    monkeypatch.setattr(candidates, "BLOCK", 500)
    assert run(files) == result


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
def test_many_negatives_do_not_drown_the_positives(files, size):
    default, unweighted = (
        run(files, size=size, negatives="all", balanced=b, alpha=(0,)) for b in (None, False)
    )
    assert default.facts.balanced and default.facts.negatives == default.facts.pool > 300
    assert all(certificate.met for certificate in default.certificates)
    recall, drowned = (np.mean(found.tables["scores"].column("recall")) for found in (default, unweighted))
    assert recall > max(drowned, 0.6)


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


def test_too_many_candidates_name_the_network(files, monkeypatch):
    monkeypatch.setitem(candidates.MAX_PATHS, 3, 100)
    with pytest.raises(InputError, match="simulated_network.tsv.*too many candidates"):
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
    text = re.sub("<[^>]+>", "", (tmp_path / "site/study/index.html").read_text(encoding="utf-8"))
    assert f"an F-measure of {best:.3f} (95% interval " in text


def test_the_papers_protocol_on_yeast_is_near_an_independent_prototype(shared):
    found = run(yeast(shared), folds=10, repeats=10)
    assert found.facts.weight_scale == 1
    prototype = [0.880, 0.896, 0.873, 0.879, 0.880, 0.873]  # the middle of its range over three seeds
    np.testing.assert_allclose(found.tables["scores"].column("f_measure"), prototype, atol=0.02)
