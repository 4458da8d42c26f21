import csv
import dataclasses

import numpy as np
import peptides
import pytest
from conftest import ROOT
from study_tables import HERE, QUICK, interface_job, interfaces, page_text, saved, score

import reportgen
from reportgen import store
from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.files import bundled
from reportgen.core.workers import Workers
from reportgen.evaluation.intervals import Estimate
from reportgen.experiments import Context, interface_classification
from reportgen.experiments.interface_classification import claims
from reportgen.results import storage
from reportgen.spec.schema import Source
from reportgen.structure import features
from reportgen.structure.classification import labelled
from reportgen.structure.simulate import peptide, pushed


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
    family = first.tables["features"].column("family")
    assert family[0] == family[1] and len(set(family)) > 10
    assert score(first, "interface-model") > 0.8

    (tmp_path / "features.tsv").write_text(first.tables.pop("features").to_tsv())
    from_table = dataclasses.replace(
        settings, labels=None, features=Source("features", tmp_path / "features.tsv")
    )
    assert interface_classification.prepare(from_table, HERE).run().tables == first.tables
    monkeypatch.setattr(labelled.descriptors, "describe", None)
    assert interface_classification.prepare(settings, context).inputs == job.inputs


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
    assert len(set(zip(predictions.column("family"), predictions.column("fold")))) == len(
        set(found.about["family"])
    )


def test_both_parts_build_and_the_number_of_workers_changes_nothing(folder, tmp_path):
    bare = labelled.from_structures(folder / "labels.tsv", folder, *HERE)
    bare = bare._replace(homomer=None, contacts=None, descriptors=None)
    (tmp_path / "bare.tsv").write_text(bare.table().to_tsv())
    saved(tmp_path, interfaces(["crystal", "biological"] * 15, energies=False))
    quick = "folds: 3, inner_folds: 2, repeats: 1, l1: 0"
    (tmp_path / "spec.yaml").write_text(
        f"experiments:\n  real: {{kind: interface-classification, features: table.tsv, {quick}}}\n"
        f"  bare: {{kind: interface-classification, features: bare.tsv, {quick}}}\n"
    )
    for jobs in (1, 2):
        reportgen.build(tmp_path / "spec.yaml", tmp_path / f"site{jobs}", jobs=jobs)
    assert store.read(tmp_path / "site1") == store.read(tmp_path / "site2")
    assert "Is the interface real?" in page_text(tmp_path / "site1/real")
    assert "cannot be shown apart" in (tmp_path / "site1/bare/index.html").read_text("utf-8")


def built(folder, columns):
    """The page of a study of this table."""
    saved(folder, columns)
    experiment = (
        "{kind: interface-classification, features: table.tsv, folds: 3, inner_folds: 2, repeats: 1, l1: 0}"
    )
    (folder / "spec.yaml").write_text(f"experiments:\n  study: {experiment}\n")
    reportgen.build(folder / "spec.yaml", folder / "site", jobs=1)
    return page_text(folder / "site/study")


@pytest.mark.parametrize("heteromers", [0, 1])
def test_too_few_families_of_obligate_heteromers_give_no_headline_and_no_verdict(tmp_path, heteromers):
    columns = interfaces(["obligate"] * 15 + ["transient"] * 15)
    columns["homomer"][heteromers:15] = True
    page = built(tmp_path, columns)
    assert "too few families to say" in page and "accuracy over all rows" not in page
    result = storage.read(tmp_path / "site").experiments["study"]
    assert {claim.verdict for claim in result.claims} == {"not tested"}
    assert "heteromer_balanced_accuracy" not in result.tables["scores"].columns


def test_energies_that_are_noise_uphold_no_claim_about_accuracy(tmp_path):
    result = interface_job(tmp_path, interfaces(["obligate", "transient"] * 20)).run()
    verdicts = {claim.name: claim.verdict for claim in result.claims}
    assert verdicts["accuracy"] in ("does not hold", "not settled")
    assert {verdicts[name] for name in ("better_than_pca", "least_error_at_28", "electrostatics")} == {
        "not settled"
    }


@pytest.mark.parametrize(
    ("low", "high", "above", "near_zero"),
    [
        (0.01, 0.04, "holds", "holds"),
        (-0.01, 0.2, "not settled", "not settled"),
        (-0.04, 0.01, "not settled", "holds"),
        (-0.2, -0.06, "does not hold", "does not hold"),
    ],
)
def test_a_verdict_follows_the_interval_and_not_its_middle(low, high, above, near_zero):
    estimate = Estimate((low + high) / 2, low, high)
    assert (claims.above(estimate, 0), claims.near_zero(estimate, 0.05)) == (above, near_zero)


FOUR_LABELS = ["crystal", "obligate", "transient", "crystal", "biological"] * 24


def test_scores_on_the_test_rows_follow_from_the_calls(tmp_path):
    peer = pytest.importorskip("sklearn.metrics")
    columns = interfaces(FOUR_LABELS, shift=1.5)
    columns |= {"split": ["develop"] * 60 + ["test"] * 60, "basis": ["elixir", ""] * 60}
    assert "Is the interface real?" in built(tmp_path, columns)
    tables = storage.read(tmp_path / "site").experiments["study"].tables
    calls = {
        name: np.array(tables["held_out_calls"].column(name)) for name in tables["held_out_calls"].columns
    }
    label, crystal, hard = calls["label"], calls["call"] == "crystal", calls["basis"] == "elixir"
    known = np.isin(label, ["obligate", "transient"])
    truth, called = label[known] == "obligate", calls["probability"][known] >= 0.5
    ours = tables["held_out"].where(method="interface-model")
    assert dict(zip(ours.column("measure"), ours.column("score"))) == pytest.approx(
        {
            "auc_ordinary": peer.roc_auc_score(label[~hard] != "crystal", calls["biological"][~hard]),
            "auc_elixir": peer.roc_auc_score(label[hard] != "crystal", calls["biological"][hard]),
            "caught_ordinary": crystal[(label == "crystal") & ~hard].mean(),
            "caught_elixir": crystal[(label == "crystal") & hard].mean(),
            "lost_real": crystal[label != "crystal"].mean(),
            "lost_transient": crystal[label == "transient"].mean(),
            "heteromer_balanced_accuracy": peer.balanced_accuracy_score(truth, called),
            "accuracy": peer.accuracy_score(truth, called),
        },
        abs=1e-5,
    )
    assert calls["family"].tolist() == columns["family"][60:]
    assert set(tables["predictions"].column("family")) < set(columns["family"][:60])


def test_without_a_split_crystal_contacts_are_cross_validated_and_the_rules_find_the_signal(tmp_path):
    result = interface_job(tmp_path, interfaces(FOUR_LABELS, energies=False)).run()
    assert result.facts.held_out.folds == 3 and result.facts.energies is None
    rules = {
        "buried-area": "area",
        "best-descriptor": "area",
        "homomer-or-area": "area",
        "homomer-or-descriptor": "polar",
    }
    assert result.facts.held_out.descriptors == rules
    assert min(result.tables["held_out"].where(measure="auc_ordinary").column("score")) > 0.9
    assert result.tables["held_out"].where(measure="accuracy").column("score")[-1] > 0.9


def test_a_family_on_both_sides_of_the_split_is_refused_and_the_remedy_works(tmp_path):
    columns = interfaces(FOUR_LABELS) | {"split": ["develop"] * 60 + ["Test"] * 60}
    columns["family"][60] = "f0"
    with pytest.raises(InputError, match="family 'f0' is only partly marked `test`"):
        interface_job(tmp_path, columns)
    columns["split"][0] = "test"
    assert "61 held-out" in interface_job(tmp_path, columns).work


def test_labels_that_ask_no_question_are_refused(tmp_path):
    with pytest.raises(InputError, match="too few families"):
        interface_job(tmp_path, interfaces(["biological"] * 20 + ["crystal"]))
    columns = interfaces(["biological", "crystal"] * 10)
    with pytest.raises(InputError, match="none of the descriptors"):
        interface_job(tmp_path, {name: columns[name] for name in ("label", *features.NAMES)})
