import json
from itertools import combinations, product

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
from reportgen.evaluation.metrics import reliability, scores
from reportgen.evaluation.splits import grouped_folds, train_test
from reportgen.models.logistic import logistic
from reportgen.structure.classification import classifier, labelled
from reportgen.structure.classification.descriptors import ALL, COLUMNS, CONTACT, SIDE, describe, views
from reportgen.structure.families import families
from reportgen.structure.interface import Interface
from reportgen.structure.io.readers import read_structure
from reportgen.structure.simulate import HELIX, STRAND, docked, moved, peptide

CHUNKS = 8


@pytest.fixture(scope="module")
def shipped():
    return labelled.from_features(bundled("interfaces.tsv.gz"))


def described(atoms, receptor="A", ligand="B"):
    return describe(peptides.interface(peptides.pdb(atoms), receptor, ligand))


def log_odds(model, rows):
    return model.obligate.log_odds(rows)


def test_descriptors_equal_their_definitions():
    atoms = peptides.dimer()
    pair, found = peptides.interface(peptides.pdb(atoms)), described(atoms)
    sides = [peptides.chain(atoms, name) for name in "AB"]
    for side, buried in zip(sides, pair.buried):
        prefix = "side1_" if abs(found["side1_size"] - np.log(len(side))) < 1e-3 else "side2_"
        expected = {
            "polar": [a.name[0] in "NO" for a in side],
            "backbone": [a.name in ("N", "CA", "C", "O") for a in side],
            "aromatic": [a.residue in ("PHE", "TRP", "TYR") for a in side],
            "net_charge": [(a.residue in ("LYS", "ARG")) - (a.residue in ("ASP", "GLU")) for a in side],
        }
        for name, values in expected.items():
            assert found[prefix + name] == pytest.approx(buried @ values / (buried.sum() + 1), abs=1e-4)
    distances = [(a, b, np.linalg.norm(np.subtract(a.xyz, b.xyz))) for a, b in product(*sides)]
    touching = [(a, b) for a, b, r in distances if r <= 5]
    apolar = [a.name[0] in "CS" and b.name[0] in "CS" for a, b in touching]
    assert found["apolar_contacts"] == pytest.approx(np.mean(apolar), abs=1e-4)
    assert found["packing"] == pytest.approx(len(touching) / (sum(map(np.sum, pair.buried)) + 2), abs=1e-4)


@pytest.mark.parametrize(("torsions", "loop"), [(HELIX, False), (STRAND, False), ((-90.0, 0.0), True)])
def test_helices_and_strands_are_not_loops(torsions, loop):
    first = peptide("A" * 30, "A", torsions)
    found = described(first + docked(first, peptide("A" * 30, "B", torsions)))
    assert (found["side1_loop"] > 0.5) == loop


def test_opposite_charges_attract_and_like_ones_repel():
    first = peptide("EEEEEEEEEEEE", "A")
    unlike, like = (described(first + docked(first, peptide(letter * 12, "B"))) for letter in "KE")
    assert unlike["charge_repulsion"] < 0 < like["charge_repulsion"]


def test_descriptors_ignore_the_order_of_the_sides_and_the_style_of_the_file():
    atoms = peptides.dimer()
    hydrogens = [a._replace(name="H", xyz=tuple(np.add(a.xyz, 0.55))) for a in atoms if a.name == "N"]
    waters = [
        peptides.WATER._replace(number=400 + k, xyz=tuple(np.add(a.xyz, 2))) for k, a in enumerate(atoms)
    ]
    dressed = sorted(atoms + hydrogens, key=lambda a: (a.chain, a.number)) + waters
    restyled = [a._replace(number=3 * a.number + 7, b_factor=a.number * 4.0, occupancy=0.5) for a in atoms]
    expected = described(atoms)
    assert list(expected) == list(COLUMNS)
    assert described(atoms, "B", "A") == described(dressed) == described(restyled) == expected
    assert describe(peptides.interface(peptides.cif(atoms))) == expected


@given(st.integers(0, 1000))
def test_moving_the_file_leaves_the_descriptors(seed):
    atoms = peptides.dimer()
    text = peptides.cif(moved(atoms, peptides.rotation(seed), [seed, -40, 7]), decimals=9)
    assert describe(peptides.interface(text)) == pytest.approx(described(atoms), rel=2e-3, abs=2e-4)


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
    rows = [dict(zip(COLUMNS, row)) for row in np.hstack([*sides, rng.normal(size=(1600, len(CONTACT)))])]
    model = classifier.fit(
        rows[:800], np.where(equal, "obligate", "transient")[:800], np.arange(800), equal[:800]
    )
    assert np.mean((model.obligate.probability(rows[800:]) > 0.5) == equal[800:]) < 0.56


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
    change = log_odds(model, shaken) - log_odds(model, shipped.descriptors)[rows]
    assert abs(change.mean()) < 0.15


def test_merging_the_chains_of_a_side_leaves_the_score(shared, shipped):
    rows, merged = [r for r, chains in enumerate(shipped.about["chains"]) if "," in chains][::8], []
    for row in rows:
        sides = real(shared, shipped, row)
        for side in sides:
            side.chain, side.chains = 0 * side.chain, side.chains[:1]
        merged.append(describe(Interface(*sides)))
    model = classifier.load()
    assert np.allclose(log_odds(model, merged), log_odds(model, shipped.descriptors)[rows], atol=0.3)


def test_held_out_families_meet_the_floors_with_calibrated_probabilities(shipped):
    rows, y, family, homomer = map(np.array, shipped.training_set())
    labels, y = y, y == "obligate"
    found = np.zeros((5, len(y)))
    for seed, probability in enumerate(found):
        for a, b in train_test(grouped_folds(2 * y + homomer, family, 5, np.random.default_rng(seed))):
            probability[b] = classifier.fit(rows[a], labels[a], family[a], homomer[a]).obligate.probability(
                rows[b]
            )
    assert np.mean((found > 0.5) == y) >= 0.85
    assert np.mean([scores(y[~homomer], p[~homomer] > 0.5).balanced_accuracy for p in found]) >= 0.83
    assert reliability(np.tile(y, 5), found.ravel()).calibration_error < 0.05


def test_the_bundled_model_is_the_fit_to_the_shipped_table_and_survives_saving(shipped, tmp_path):
    model = classifier.fit(*shipped.training_set())
    classifier.save(model, tmp_path / "model.json")
    for loaded in (classifier.load(), classifier.load(tmp_path / "model.json")):
        assert np.allclose(
            loaded.obligate.probability(shipped.descriptors),
            model.obligate.probability(shipped.descriptors),
            atol=1e-4,
        )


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


def test_a_model_stored_by_the_first_release_opens():
    model = classifier.load(ROOT / "tests/stored/interface_model_1.json")
    typical = dict(zip(ALL, model.obligate.scaler.mean))
    row = {name: typical[name.removeprefix("side1_").removeprefix("side2_")] for name in COLUMNS}
    assert model.obligate.probability([row])[0] == pytest.approx(0.4966, abs=1e-4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weights": [[1, 2]]}, "damaged"),
        ({"baseline": None}, "damaged"),
        ({"scaler": {"mean": [0], "scale": [1]}}, "damaged"),
        ({"training": []}, "damaged"),
        ({"descriptors": ["aura"]}, "other descriptors"),
        ({"format": 99}, "Upgrade"),
    ],
)
def test_a_wrong_model_file_is_refused(change, message, tmp_path):
    saved = json.loads((ROOT / "tests/stored/interface_model_1.json").read_bytes())
    (tmp_path / "model.json").write_text(json.dumps(saved | change))
    with pytest.raises(InputError, match=message):
        classifier.load(tmp_path / "model.json")


def test_fitting_needs_both_classes_and_works_on_the_fewest_rows(shipped):
    rows = shipped.descriptors[:4]
    with pytest.raises(InputError, match="two families"):
        classifier.fit(rows, ["obligate"] * 3 + ["transient"], list("abcd"), [0] * 4)
    assert np.isfinite(
        classifier.fit(
            rows, ["obligate"] * 2 + ["transient"] * 2, list("abab"), [0] * 4
        ).obligate.probability(rows)
    ).all()


@given(st.integers(0, 10**6), st.floats(0.01, 30))
def test_logistic_regression_equals_scikit_learn(seed, penalty):
    peer = pytest.importorskip("sklearn.linear_model").LogisticRegression
    rng = np.random.default_rng(seed)
    X, weight = rng.normal(size=(60, 4)), rng.uniform(0.2, 3, 60)
    y = X[:, 0] + rng.normal(size=60) > 0.3
    expected, found = peer(C=1 / penalty, tol=1e-10).fit(X, y, weight), logistic(X, y, weight, penalty)
    assert np.allclose([*found.weights, found.bias], [*expected.coef_[0], *expected.intercept_], atol=2e-3)


@given(st.integers(0, 10**6))
def test_families_equal_the_closure_of_all_links(seed):
    rng = np.random.default_rng(seed)
    parents = ["".join(rng.choice(list("ACDEFGHIKLMNPQRSTVWY"), 90)) for _ in range(6)]
    pieces = [
        parents[rng.integers(6)][start : start + rng.integers(25, 50)] for start in rng.integers(0, 50, 16)
    ]
    chains, keys = list(zip(pieces[:8], pieces[8:])), rng.integers(0, 20, (8, 1)).astype(str).tolist()

    def alike(a, b):
        x, y = ({s[k : k + 5] for k in range(len(s) - 4)} for s in (a, b))
        return min(len(a), len(b)) >= 30 and len(x & y) > 0.15 * min(len(x), len(y))

    linked = np.eye(8, dtype=bool)
    for i, j in combinations(range(8), 2):
        linked[i, j] = linked[j, i] = keys[i] == keys[j] or any(
            alike(*p) for p in product(chains[i], chains[j])
        )
    found = np.array(families([[(key,) for key in row] for row in keys], chains))
    assert np.array_equal(found[:, None] == found, np.linalg.matrix_power(linked, 8))


def test_the_shipped_table_is_packed_without_a_date():
    assert bundled("interfaces.tsv.gz").read_bytes()[3:8] == bytes(5)


@pytest.mark.parametrize("chunk", range(CHUNKS))
def test_the_shipped_table_equals_the_structures(chunk, shared, shipped, tmp_path):
    folder, part = shared / "data/interfaces", slice(chunk, None, CHUNKS)
    header, *lines = read_bytes(folder / "labels.tsv", 10**6).decode().splitlines(keepends=True)
    (tmp_path / "labels.tsv").write_text(header + "".join(lines[part]))
    found = labelled.from_structures(tmp_path / "labels.tsv", folder / "structures", Workers(), Cache())
    assert found.about == {name: cells[part] for name, cells in shipped.about.items()}
    assert found.homomer.tolist() == [line.split("\t")[3] == "yes" for line in lines[part]]
    for name in ("obligate", "homomer", "contacts"):
        assert np.array_equal(getattr(found, name), getattr(shipped, name)[part])
    assert np.allclose(found.features, shipped.features[part], atol=2e-3)
    # Areas count dots, and another processor may round a few of them the other way.
    difference = views(found.descriptors, ALL) - views(shipped.descriptors[part], ALL)
    in_deviations = np.abs(difference) / classifier.load().obligate.scaler.scale
    assert in_deviations.max() < 0.3
    assert in_deviations.mean() < 1e-3
