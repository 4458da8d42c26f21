import json
import runpy

import leaks
import numpy as np
import peptides
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.files import bundled, read_bytes
from reportgen.core.workers import Workers
from reportgen.evaluation.metrics import auc, reliability, scores
from reportgen.evaluation.splits import grouped_folds, train_test
from reportgen.models.logistic import logistic
from reportgen.structure.classification import classifier, crystal_contacts, curves, labelled
from reportgen.structure.classification.descriptors import ALL, COLUMNS, SHARED, SIDE, describe, views
from reportgen.structure.interface import Interface
from reportgen.structure.io.readers import read_structure
from reportgen.structure.simulate import docked, moved, peptide

TABLES = ("interfaces.tsv.gz", "interface_contacts.tsv.gz")


@pytest.fixture(scope="module")
def shipped():
    return labelled.from_features(bundled("interfaces.tsv.gz"))


@pytest.fixture(scope="module")
def contacts():
    return labelled.from_features(bundled("interface_contacts.tsv.gz"))


@pytest.fixture(scope="module")
def develop(contacts):
    return contacts.take(np.array(contacts.about["split"]) == "develop")


def described(atoms, receptor="A", ligand="B"):
    return describe(peptides.interface(peptides.pdb(atoms), receptor, ligand))


def log_odds(model, rows):
    return model.obligate.log_odds(rows)


def test_a_graze_has_finite_descriptors_and_is_unlike_the_training_data():
    first = peptide("G", "A")
    tip = max(first, key=lambda atom: atom.xyz[0])
    second = peptides.changed(moved(first, -np.eye(3), 2 * np.array(tip.xyz) + [4.9, 0, 0]), {}, chain="B")
    (found,) = classifier.load().assess([described(first + second)])
    assert 0 < found.probability < 1
    assert found.unlike_training
    assert "size" in found.unusual


def test_a_pair_scores_the_mean_of_its_two_sides_each_paired_with_itself(shipped):
    def doubled(k):
        return [r | {f"side{3 - k}_{n}": r[f"side{k}_{n}"] for n in SIDE} for r in shipped.descriptors]

    model = classifier.load()
    expected = (log_odds(model, doubled(1)) + log_odds(model, doubled(2))) / 2
    assert np.allclose(log_odds(model, shipped.descriptors), expected)


def test_a_label_that_is_nothing_but_symmetry_cannot_be_learned():
    rng = np.random.default_rng(0)
    equal, sides = np.arange(1600) % 2 == 0, rng.normal(size=(2, 1600, len(SIDE)))
    sides[1, equal] = sides[0, equal]
    rows = [dict(zip(COLUMNS, row)) for row in np.hstack([*sides, rng.normal(size=(1600, len(SHARED)))])]
    model = classifier.fit(
        rows[:800], np.where(equal, "obligate", "transient")[:800], np.arange(800), equal[:800]
    )
    assert np.mean((model.obligate.probability(rows[800:]) > 0.5) == equal[800:]) < 0.56


def test_the_drivers_add_up_to_the_probability(shipped):
    model = classifier.load()
    for found in model.assess(shipped.descriptors[:20]):
        pushes = [push for _, _, push in found.drivers]
        assert 1 / (1 + np.exp(-model.obligate.baseline - sum(pushes))) == pytest.approx(
            found.probability, abs=1e-4
        )
        assert np.all(np.diff(np.abs(pushes)) <= 1e-9)
        assert not found.unlike_training
    assert model.assess([]) == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weights": [[1, 2]]}, "damaged"),
        ({"baseline": None}, "damaged"),
        ({"scaler": {"mean": [0], "scale": [1]}}, "damaged"),
        ({"training": []}, "damaged"),
        ({"descriptors": ["aura"] * 26}, "other descriptors"),
        ({"format": 99}, "Upgrade"),
    ],
)
def test_a_wrong_model_file_is_refused(change, message, tmp_path):
    saved = json.loads((ROOT / "tests/stored/interface_model_1.json").read_bytes())
    (tmp_path / "model.json").write_text(json.dumps(saved | change))
    with pytest.raises(InputError, match=message):
        classifier.load(tmp_path / "model.json")


@given(st.integers(0, 10**6), st.floats(0.01, 30))
def test_logistic_regression_equals_scikit_learn(seed, penalty):
    peer = pytest.importorskip("sklearn.linear_model").LogisticRegression
    rng = np.random.default_rng(seed)
    X, weight = rng.normal(size=(60, 4)), rng.uniform(0.2, 3, 60)
    y = X[:, 0] + rng.normal(size=60) > 0.3
    expected, found = peer(C=1 / penalty, tol=1e-10).fit(X, y, weight), logistic(X, y, weight, penalty)
    assert np.allclose([*found.weights, found.bias], [*expected.coef_[0], *expected.intercept_], atol=2e-3)


def real(shared, shipped, row):
    structure = read_structure(shared / "data/interfaces/structures" / shipped.about["file"][row])
    return [structure.select(side.split(",")) for side in shipped.about["chains"][row].split(":")]


def test_breaking_the_symmetry_of_real_homodimers_leaves_their_scores(shared, shipped):
    rows, rng, shaken = np.flatnonzero(shipped.homomer)[::18], np.random.default_rng(0), []
    for row in rows:
        first, second = real(shared, shipped, row)
        second.xyz = second.xyz + rng.normal(0, 0.1, second.xyz.shape)
        shaken.append(describe(Interface(first, second)))
    model = classifier.load()
    for scorer in (model.obligate, model.biological):
        change = scorer.log_odds(shaken) - scorer.log_odds(shipped.take(rows).descriptors)
        assert abs(change.mean()) < 0.15


def test_merging_the_chains_of_a_side_leaves_the_scores(shared, shipped):
    rows, merged = [r for r, chains in enumerate(shipped.about["chains"]) if "," in chains][::8], []
    for row in rows:
        sides = real(shared, shipped, row)
        for side in sides:
            side.chain, side.chains = 0 * side.chain, side.chains[:1]
        merged.append(describe(Interface(*sides)))
    model = classifier.load()
    for scorer in (model.obligate, model.biological):
        assert np.allclose(scorer.log_odds(merged), scorer.log_odds(shipped.take(rows).descriptors), atol=0.4)


def test_held_out_families_meet_the_floors_with_calibrated_probabilities(develop):
    labels, homomer, found = develop.labels, develop.homomer, {}
    fold = grouped_folds(
        np.char.add(labels, homomer.astype(str)), develop.about["family"], 5, np.random.default_rng(0)
    )
    for train, test in train_test(fold):
        model = classifier.fit(*develop.take(train).training_set())
        found.update(zip(test, model.assess(develop.take(test).descriptors)))
    call, probability, biological, kind = map(np.array, zip(*(found[row][:4] for row in range(len(labels)))))
    is_real, hard = labels != "crystal", np.array(develop.about["basis"]) == "elixir"
    assert auc(is_real[~hard], biological[~hard]) >= 0.96
    assert auc(is_real[hard], biological[hard]) >= 0.9
    assert np.mean(call[~is_real & ~hard] == "crystal") >= 0.8
    assert np.mean(call[is_real] == "crystal") <= 0.05
    assert reliability(is_real, biological).calibration_error < 0.05
    known = np.isin(labels, ["obligate", "transient"])
    assert np.mean(kind[known] == labels[known]) >= 0.84
    assert scores(labels[known & ~homomer], kind[known & ~homomer], None).balanced_accuracy >= 0.84
    assert reliability(labels[known] == "obligate", probability[known]).calibration_error < 0.05


def test_the_bundled_model_is_the_fit_to_the_develop_rows_and_survives_saving(contacts, develop, tmp_path):
    model = classifier.fit(*develop.training_set())
    classifier.save(model, tmp_path / "model.json")
    for loaded in (classifier.load(), classifier.load(tmp_path / "model.json")):
        assert loaded.cut == pytest.approx(model.cut, abs=2e-4)
        for found, expected in ((loaded.obligate, model.obligate), (loaded.biological, model.biological)):
            assert np.allclose(
                found.probability(develop.descriptors), expected.probability(develop.descriptors), atol=1e-4
            )
    others = {
        family
        for family, split in zip(contacts.about["family"], contacts.about["split"])
        if split != "develop"
    }
    assert not others & set(develop.about["family"])


def test_each_family_is_scored_by_curves_that_never_saw_its_labels(develop, monkeypatch):
    """These scores set the penalty, the calibration and the cut."""
    part = develop.take(np.arange(0, len(develop.labels), 9))
    fold = grouped_folds(part.labels, part.about["family"], 3, np.random.default_rng(0))
    hidden, X = np.flatnonzero(fold == 0), views(part.descriptors, ["area", "burial"]).mean(axis=1)

    def predict(is_real):
        return curves.out_of_fold(X, is_real, part.homomer, fold)[0][:, hidden]

    leaks.assert_no_leak(predict, part.labels != "crystal", hidden)
    monkeypatch.setattr(
        curves, "train_test", lambda fold: ((np.arange(len(fold)), b) for _, b in train_test(fold))
    )
    leaks.assert_leaks(predict, part.labels != "crystal", hidden)


@pytest.mark.parametrize("question", ["obligate", "biological"])
def test_the_bundled_fit_never_sees_the_labels_of_test_rows(develop, question, monkeypatch):
    part = develop.take(np.arange(0, len(develop.labels), 9))
    hidden = np.arange(0, len(part.labels), 4)
    split = np.where(np.isin(np.arange(len(part.labels)), hidden), "test", "develop").tolist()
    fit_to_develop = runpy.run_path(ROOT / "tools/refit_interface_model.py")["fit_to_develop"]

    def predict(labels):
        model = fit_to_develop(part._replace(labels=labels, about=part.about | {"split": split}))
        return np.append(
            getattr(model, question).log_odds([part.descriptors[row] for row in hidden]), model.cut
        )

    leaks.assert_no_leak(predict, part.labels, hidden)
    monkeypatch.setattr(labelled.Labelled, "take", lambda self, rows: self)
    leaks.assert_leaks(predict, part.labels, hidden)


def test_the_two_sorts_are_joined_by_bayes_rule():
    likelihoods = np.random.default_rng(0).uniform(size=(20, 3))  # if real, and if a contact of either sort
    odds = likelihoods[:, 0] / (likelihoods[:, 1:] @ [0.75, 0.25])
    found = crystal_contacts.joined(np.log(likelihoods[:, :1] / likelihoods[:, 1:]), np.array([0.75, 0.25]))
    assert np.allclose(found, np.log(odds))


def test_a_crystal_contact_keeps_its_probability_of_obligate_and_has_its_own_reasons(develop):
    model = classifier.load()
    found = model.assess(develop.descriptors[::10])
    assert {one.call for one in found} == {"crystal", "obligate", "transient"}
    for one in found:
        assert one.call == ("crystal" if one.biological < model.cut else one.kind)
        assert one.kind == ("obligate" if one.probability >= 0.5 else "transient")
    reasons = [sum(driver.contribution for driver in one.biological_drivers) for one in found]
    assert auc([one.call != "crystal" for one in found], reasons) > 0.95


@pytest.mark.parametrize(
    ("labels", "calls"),
    [
        ("obligate transient", "obligate transient"),
        ("obligate transient biological", "obligate transient"),
        ("biological crystal", "biological crystal"),
        ("transient crystal", "biological crystal"),
    ],
)
def test_labels_with_only_some_classes_answer_what_they_can(develop, labels, calls, tmp_path):
    part = develop.take(np.flatnonzero(np.isin(develop.labels, labels.split()))[::8])
    classifier.save(classifier.fit(*part.training_set()), tmp_path / "model.json")
    model = classifier.load(tmp_path / "model.json")
    assert {one.call for one in model.assess(part.descriptors)} == set(calls.split())
    assert (model.biological is None) == ("crystal" not in labels)
    assert "biological" not in {one.call for one in classifier.completed(model).assess(part.descriptors)}


@pytest.mark.parametrize("pair", [("obligate", "transient"), ("crystal", "biological")])
def test_fitting_needs_two_families_of_each_answer_and_works_on_the_fewest_rows(shipped, pair):
    rows = shipped.descriptors[:4]
    with pytest.raises(InputError, match="two families"):
        classifier.fit(rows, np.repeat(pair, [3, 1]), list("abcd"), [0] * 4)
    for families in ("abab", "abcd"):
        model = classifier.fit(rows, np.repeat(pair, 2), list(families), [0] * 4)
        assert np.isfinite((model.obligate or model.biological).probability(rows)).all()


def stored_examples():
    helix = peptide("SELAALKWEIYALEAEIRALFAEIGSLQA", "A")
    return [
        described(peptides.dimer()),
        described(helix + docked(helix, peptides.changed(helix, {}, chain="B"))),
    ]


def test_a_model_of_format_1_gives_what_the_first_release_gave():
    found = classifier.load(ROOT / "tests/stored/interface_model_1.json").assess(stored_examples())
    assert [one[:3] for one in found] == [("transient", 0.0274, None), ("obligate", 0.9562, None)]


def test_a_model_of_format_2_gives_what_it_gave_when_it_was_saved():
    found = classifier.load(ROOT / "tests/stored/interface_model_2.json").assess(stored_examples())
    assert np.allclose([one[1:3] for one in found], [[0.0168, 0.0049], [0.8528, 0.044]], atol=2e-4)


@pytest.mark.parametrize(
    "change",
    [{"obligate": None, "biological": None}, {"cut": "low"}, {"biological": {"sorts": [], "shares": []}}],
)
def test_a_damaged_model_of_format_2_is_refused(change, tmp_path):
    (tmp_path / "model.json").write_text(
        json.dumps(json.loads(bundled(classifier.BUNDLED).read_bytes()) | change)
    )
    with pytest.raises(InputError, match="damaged"):
        classifier.load(tmp_path / "model.json")


@pytest.mark.parametrize("name", TABLES)
def test_the_shipped_tables_are_packed_without_a_date(name):
    assert bundled(name).read_bytes()[3:8] == bytes(5)


def test_the_shipped_tables_equal_the_structures(shared, shipped, contacts, tmp_path):
    folder = shared / "data/contacts"
    header, *lines = read_bytes(folder / "labels.tsv", 10**6).decode().splitlines(keepends=True)
    lines = [line for line in lines if line.split("\t")[5] in set(contacts.about["split"])]
    (tmp_path / "labels.tsv").write_text(header + "".join(lines[::25]))
    found = labelled.from_structures(tmp_path / "labels.tsv", folder, Workers(), Cache())
    expected = contacts.take(np.arange(0, len(lines), 25))
    assert found.about == expected.about
    for name in ("labels", "homomer", "contacts"):
        assert np.array_equal(getattr(found, name), getattr(expected, name))
    # Areas count dots, and another processor may round a few of them the other way.
    difference = views(found.descriptors, ALL) - views(expected.descriptors, ALL)
    in_deviations = np.abs(difference) / views(contacts.descriptors, ALL).std(axis=(0, 1))
    assert in_deviations.max() < 0.5
    assert in_deviations.mean() < 1e-3
    with_energies = shipped.take(np.arange(0, len(shipped.labels), 25))
    assert with_energies.descriptors == expected.descriptors[: len(with_energies.labels)]
    assert np.allclose(with_energies.features, found.features[: len(with_energies.labels)], atol=2e-3)
