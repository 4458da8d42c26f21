"""No label reaches the score of its own candidate, and the method meets its floors on the yeast data."""

import json
from pathlib import Path

import numpy as np
import pytest

from reportgen.core.errors import InputError
from reportgen.core.files import bundled
from reportgen.core.workers import Workers
from reportgen.network.baselines import comparing
from reportgen.network.baselines.comparing import among
from reportgen.network.io import matching
from reportgen.network.ranking.saved import load_model, save_model
from reportgen.network.ranking.scoring import cross_fit, find_candidates, fit_model, plan_folds

STORED = Path(__file__).parents[2] / "stored" / "ranking_model_1.json"


@pytest.fixture(scope="module")
def study():
    return matching.load(*(bundled(f"simulated_{role}.tsv") for role in ("network", "complexes", "domains")))


@pytest.fixture(scope="module")
def candidates(study):
    return find_candidates(study, 3, Workers())


def test_the_shortlist_and_features_ignore_the_catalogue(study, candidates):
    blind = find_candidates(study._replace(complexes=[]), 3, Workers())
    assert list(blind.sets) == list(candidates.sets) and (blind.matrix == candidates.matrix).all()


def test_no_training_set_shares_a_protein_with_its_fold(study, candidates):
    fold, trainings = plan_folds(study, candidates, 0)
    for number, rows in enumerate(trainings):
        assert not set(candidates.sets.rows()[rows].flat) & set(candidates.sets.rows()[fold == number].flat)
        assert rows.mean() > 0.6


def test_the_labels_around_a_fold_cannot_move_its_scores(study, candidates):
    before = cross_fit(study, candidates, 0)
    tested = before.fold == 0
    proteins = set(candidates.sets.rows()[tested].flat)
    touching = {tuple(row) for row in candidates.sets.rows().tolist() if proteins & set(row)}
    after = cross_fit(study._replace(complexes=sorted(set(study.complexes) ^ touching)), candidates, 0)
    np.testing.assert_allclose(after.score[tested], before.score[tested], atol=2e-3)
    assert np.abs(after.score - before.score)[~tested].max() > 1


def test_probabilities_add_up_to_the_known_complexes(study, candidates):
    ranking, known = cross_fit(study, candidates, 1), among(candidates.sets.rows(), study.known(3))
    assert (1 / (1 + np.exp(-ranking.score))).sum() == pytest.approx(known.sum(), rel=0.15)
    assert known[ranking.order[:20]].mean() > 8 * known.mean()


def test_a_random_catalogue_is_refused_or_gets_no_confidence(study, candidates):
    chosen = np.random.default_rng(0).permutation(candidates.sets.rows())[:50]
    try:
        ranking = cross_fit(study._replace(complexes=list(map(tuple, chosen.tolist()))), candidates, 0)
    except InputError as error:
        assert "finds nothing" in str(error)
    else:
        assert ranking.score.max() < 0
        assert among(candidates.sets.rows()[ranking.order[:50]], chosen).sum() < 10


def test_a_saved_model_scores_as_it_did(study, candidates, tmp_path):
    model = fit_model(study, candidates)
    save_model(model, tmp_path / "model.json")
    again = load_model(tmp_path / "model.json")
    assert (
        again[:4]
        == model[:4]
        == (3, True, list(candidates.features), among(candidates.sets.rows(), study.known(3)).sum())
    )
    assert (again.scorer.log_odds(candidates.matrix) == model.scorer.log_odds(candidates.matrix)).all()


def test_the_stored_format_still_opens(study, candidates):
    score = load_model(STORED).scorer.log_odds(candidates.matrix)
    assert among(candidates.sets.rows()[np.argsort(-score)[:20]], study.known(3)).sum() >= 10


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "Upgrade"),
        ({"holds": "an interface model"}, "not a ranking model"),
        ({"size": 7}, "damaged"),
        ({"size": 2}, "sets of 2, not 3"),
        ({"weights": [1.0]}, "damaged"),
        ({"bias": None}, "damaged"),
        ({"features": ["other"]}, "features"),
    ],
)
def test_a_wrong_model_is_refused(tmp_path, change, message):
    (tmp_path / "model.json").write_text(json.dumps(json.loads(STORED.read_text()) | change))
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "model.json", 3)


def yeast(shared, network):
    return matching.load(shared / "data/yeast" / network, shared / "data/yeast/CYC2008_complex.tab")


def mean_right(study, candidates, top, seeds):
    known = study.known(candidates.sets.rows().shape[1])
    orders = [cross_fit(study, candidates, seed).order[:top] for seed in range(seeds)]
    return np.mean([among(candidates.sets.rows()[order], known).sum() for order in orders])


@pytest.mark.parametrize(("size", "top", "floor"), [(3, 54, 24), (2, 172, 0.36 * 172)])
def test_wiphi_floors_and_the_bundled_models(shared, size, top, floor):
    study = yeast(shared, "wiphi.tsv.gz")
    candidates = find_candidates(study, size, Workers())
    assert mean_right(study, candidates, top, seeds=5) >= floor
    fitted, shipped = fit_model(study, candidates), load_model(None, size)
    assert fitted[:4] == shipped[:4]
    np.testing.assert_allclose(fitted.scorer.weights, shipped.scorer.weights, atol=1e-3)


@pytest.mark.parametrize("network", ["collins2007.txt.gz", "krogan2006_core.txt"])
@pytest.mark.parametrize(("size", "top"), [(3, 54), (2, 172)])
def test_the_same_defaults_beat_clustering(shared, network, size, top):
    study = yeast(shared, network)
    known = study.known(size)
    others = comparing.clustering_entries(study.network, known, top, Workers())
    best = max(among(entry.runs[0][:top], known).sum() for entry in others)
    assert mean_right(study, find_candidates(study, size, Workers()), top, seeds=2) > best > 5
