import numpy as np
import pytest
from study_tables import example, page_text, saved, score, table_job

import reportgen
from reportgen.evaluation import learners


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


def test_kernel_machines_are_fitted_to_a_sample_of_a_long_table(tmp_path, monkeypatch):
    monkeypatch.setattr(learners, "MOST_KERNEL_ROWS", 30)
    result = table_job(tmp_path, example(150, k=3)).run()
    assert result.facts.study.kernel_sample == 30
    assert score(result, "svm") > 0.8


def test_features_that_never_vary_and_the_fewest_rows_still_give_a_report(tmp_path):
    flat = table_job(tmp_path, {"x": [1.5] * 12, "z": [0] * 12, "label": [0, 1] * 6}).run()
    assert score(flat, "rslda") == 0.5
    assert score(table_job(tmp_path, example(6, 2, shift=30)).run(), "rslda") == 1


def test_a_rare_class_is_not_sampled_away(tmp_path, monkeypatch):
    monkeypatch.setattr(learners, "MOST_KERNEL_ROWS", 100)
    rng, y = np.random.default_rng(0), np.arange(3000) < 30
    columns = {f"x{j}": rng.normal(size=3000) + 1.5 * y for j in range(5)} | {"label": y.astype(int)}
    result = table_job(tmp_path, columns, l1=(0,)).run()
    assert min(score(result, method, "recall") for method in ("svm", "rvm")) > 0.8


def test_a_page_speaks_of_the_users_table_and_claims_no_more_than_it_shows(tmp_path):
    tables = {"signal": example(30, 4, 3), "noise": example(30, 4, shift=0), "tiny": example(8, 2, shift=30)}
    spec = "experiments:\n"
    for name, columns in tables.items():
        (tmp_path / name).mkdir()
        saved(tmp_path / name, {"<i>": np.arange(len(columns["label"]))} | columns)
        spec += f"  {name}: {{kind: table-classification, table: {name}/table.tsv, repeats: 1, l1: 0}}\n"
    (tmp_path / "spec.yaml").write_text(spec)
    reportgen.build(tmp_path / "spec.yaml", tmp_path / "site", jobs=1)
    page = {name: page_text(tmp_path / "site" / name) for name in tables}
    assert "The 3 classes of “label” can be told apart." in page["signal"]
    assert "&lt;b&gt;" in page["signal"] and "&lt;i&gt;" in page["signal"]
    assert "does not show that" in page["noise"] and "not clearly above" in page["noise"]
    assert "too few rows" in page["tiny"] and "accuracy over all rows" not in page["tiny"]
    assert not any(word in text.lower() for text in page.values() for word in ("interface", "the paper"))
