"""No label reaches the score of its own proteins, old models keep their scores, and the floors are met."""

import json
import runpy

import leaks
import numpy as np
import pytest
from conftest import ROOT

import reportgen
from reportgen.api import ranking as api
from reportgen.core.errors import InputError
from reportgen.core.files import bundled
from reportgen.core.workers import Workers
from reportgen.models.calibration import sigmoid
from reportgen.network.baselines.agreement import agreement
from reportgen.network.io import matching
from reportgen.network.ranking import folds, model
from reportgen.network.ranking.catalogue import findable
from reportgen.network.ranking.saved import load_model, save_model
from reportgen.network.ranking.sizes import ANY, Sizes

STORED = ROOT / "tests" / "stored" / "ranking_model_1.json"
NETWORK, KNOWN, DOMAINS = (bundled(f"simulated_{role}.tsv") for role in ("network", "complexes", "domains"))


def planned(matched):
    return api.plan(matched, api.Request(ANY, None), Workers())


@pytest.fixture(scope="module")
def plan():
    return planned(matching.load(NETWORK, KNOWN, DOMAINS))


def test_the_shortlist_features_and_folds_ignore_the_catalogue(plan):
    blind = planned(plan.matched._replace(complexes=plan.matched.complexes[::2]))
    assert list(blind.candidates.sets) == list(plan.candidates.sets)
    names = list(plan.candidates.features)
    assert (blind.candidates.matrix(names) == plan.candidates.matrix(names)).all()
    assert (blind.folds(0).number == plan.folds(0).number).all()


def test_no_training_set_shares_a_protein_with_its_fold(plan):
    dealt, sets = plan.folds(0), plan.candidates.sets
    for number, rows in enumerate(dealt.training):
        assert not set(sets[rows].members) & set(sets[dealt.number == number].members)
    assert np.mean(dealt.training) > 0.5


def test_the_labels_around_a_fold_cannot_move_its_scores(plan, monkeypatch):
    monkeypatch.setattr(folds, "FOLDS", 8)
    sets, tested = plan.candidates.sets, plan.folds(0).number == 0
    proteins = set(sets[tested].members)
    touching = np.flatnonzero([bool(proteins.intersection(members)) for members in sets])

    def predict(known):
        return folds.cross_fit(plan.candidates, known * 1.0, folds.deal_folds(plan.candidates, 0))[0][tested]

    leaks.assert_no_leak(predict, plan.overlap == 1, touching)
    monkeypatch.setattr(folds, "training_sets", lambda sets, tested: ~tested)  # holds out the set alone
    leaks.assert_leaks(predict, plan.overlap == 1, touching)


def test_the_fit_equals_scikit_learns(plan):
    linear_model = pytest.importorskip("sklearn.linear_model")
    scorer = model.fit_scorer(plan.candidates, plan.overlap).scorer
    raw = plan.candidates.matrix(scorer.features)
    z = (raw - raw.mean(axis=0)) / raw.std(axis=0)
    design = np.hstack([z, 0.4 * abs(z), z * np.log(plan.candidates.sets.sizes / 3)[:, None]])
    target = np.where(plan.overlap == 1, 1, 0.35 * plan.overlap**3)
    oracle = linear_model.LogisticRegression(C=0.1, tol=1e-8, solver="newton-cholesky")
    oracle.fit(np.vstack([design] * 2), np.repeat([1, 0], len(z)), np.concatenate([target, 1 - target]))
    assert np.corrcoef(oracle.decision_function(design), scorer.log_odds(plan.candidates))[0, 1] > 1 - 1e-6


def test_probabilities_add_up_to_the_known_complexes_and_learning_beats_the_margin(plan):
    ranking, known = plan.ranking(1), plan.overlap == 1
    assert sigmoid(ranking.score).sum() == pytest.approx(known.sum(), rel=0.1)
    assert (
        known[ranking.order[:150]].sum() > known[plan.order(plan.candidates.features["margin"])[:150]].sum()
    )


def test_a_random_catalogue_is_refused(plan):
    with pytest.raises(InputError, match="finds nothing"):
        plan._replace(overlap=np.random.default_rng(0).permutation(plan.overlap)).ranking(0)


def test_a_saved_model_scores_as_it_did(plan, tmp_path):
    fitted = plan.model_of_all()
    save_model(fitted, tmp_path / "model.json")
    again = load_model(tmp_path / "model.json")
    assert again[:2] == (ANY, np.sum(plan.overlap == 1))
    assert (again.scorer.log_odds(plan.candidates) == fitted.scorer.log_odds(plan.candidates)).all()


def test_a_model_of_format_1_gives_the_scores_that_release_1_printed():
    table = reportgen.rank(NETWORK, model=STORED, domains=DOMAINS, top=1000)
    printed = {
        "SIM0228 SIM0967 SIM1044": 3.13577,
        "SIM0431 SIM0565 SIM0594": 1.72985,
        "SIM0874 SIM0940 SIM1197": -4.37579,
        "SIM0438 SIM0520 SIM1125": -10.8411,
    }
    assert dict(zip(table.column("proteins"), table.column("score"))).items() >= printed.items()
    assert load_model(STORED).reads_crowds and not load_model().reads_crowds


def test_a_model_of_format_2_gives_the_scores_that_release_2_printed():
    table = reportgen.rank(NETWORK, model=STORED.with_name("ranking_model_2.json"), top=1000)
    printed = {
        "SIM0534 SIM0592": 1.16745,
        "SIM0139 SIM0246 SIM0438 SIM0502 SIM0520 SIM0752 SIM1094 SIM1125 SIM1199": 0.861774,
        "SIM0165 SIM0946 SIM1177": -0.182775,
    }
    assert dict(zip(table.column("proteins"), table.column("score"))).items() >= printed.items()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "Upgrade"),
        ({"holds": "an interface model"}, "not a ranking model"),
        ({"size": 700}, "damaged"),
        ({"size": 2}, "sets of 2, not 3"),
        ({"weights": [1.0]}, "damaged"),
        ({"bias": None}, "damaged"),
        ({"features": ["other"]}, "features"),
        ({"features": ["other"] * 11}, "'other'"),
    ],
)
def test_a_wrong_model_is_refused(tmp_path, change, message):
    (tmp_path / "model.json").write_text(json.dumps(json.loads(STORED.read_text()) | change))
    with pytest.raises(InputError, match=message):
        reportgen.rank(NETWORK, model=tmp_path / "model.json", size=3)


@pytest.fixture(scope="module")
def refit():
    return runpy.run_path(str(ROOT / "tools" / "refit_ranking_model.py"))


@pytest.fixture(scope="module")
def develop(shared, refit):
    return refit["read_plans"](shared / "data")


def test_the_bundled_model_is_the_one_that_the_tool_fits(refit, develop):
    fitted, shipped = refit["pooled_model"](list(develop.values())), load_model()
    assert fitted[:2] == shipped[:2] and fitted.scorer.features == shipped.scorer.features
    np.testing.assert_allclose(fitted.scorer.weights, shipped.scorer.weights, atol=1e-6)


def test_the_floors_against_the_tuned_peers(shared, refit, develop):
    rows = [line.split("\t") for line in (shared / "reference/clusters/scores.tsv").read_text().splitlines()]
    ratios = []
    for (name, plan), short in zip(develop.items(), ("wiphi", "collins", "string", "humap")):
        f_half, f_exact = np.array([row[5:7] for row in rows if row[0] == short], float).max(axis=0)
        known = findable(plan.matched.complexes, plan.network)
        lists = plan.ranking(0).listed, refit["left_out"](develop, name)
        learned, borrowed = (agreement(sets[: len(known)], known) for sets in lists)
        assert learned.f_half >= f_half and learned.f_measure >= f_exact
        ratios.append([learned.f_measure / f_exact, borrowed.f_measure / f_exact])
    assert (np.exp(np.log(ratios).mean(axis=0)) >= [2, 1.5]).all()


def test_the_floors_for_wiphis_trimers_and_dimers(develop):
    plan = develop["WI-PHI"]
    scores = [plan.ranking(seed).score for seed in range(5)]
    for size, top, floor in ((3, 54, 26), (2, 172, 65)):
        one_size = plan._replace(request=api.Request(Sizes(size, size), None))
        known = findable(plan.matched.complexes, plan.network, one_size.request.sizes)
        assert (
            np.mean([known.among(plan.candidates.sets[one_size.order(s)[:top]]).sum() for s in scores])
            >= floor
        )
