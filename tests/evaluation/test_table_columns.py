"""What `table-classification` makes of each column of a user's table."""

import tracemalloc

import numpy as np
import pytest
from study_tables import score, table_job, table_settings

from reportgen.core.errors import InputError
from reportgen.experiments.table_classification import groups, identifiers
from reportgen.experiments.table_classification.reading import read

GOOD = "id,x,z,label\n" + "".join(f"{k},{k % 5}.5,{k * k % 7},{'ab'[k % 2]}\n" for k in range(12))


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
        (GOOD.replace(".5,", ".5*,"), {}, r"line 2: '0.5\*' in column 'x'"),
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


def noise(rows=60, per_patient=1, alike=0.0, seed=0):
    """Sorted by class."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 8)) + alike * rng.normal(size=(rows, 8))[np.arange(rows) // per_patient]
    return {f"m{j}": X[:, j] for j in range(8)} | {"label": np.repeat(["ill", "well"], rows // 2)}


def shuffled(columns):
    order = np.random.default_rng(0).permutation(len(columns["label"]))
    return {name: np.asarray(values)[order] for name, values in columns.items()}


def reading(folder, columns, **settings):
    return read(table_settings(folder, columns, **settings))


ROW, RNG = np.arange(60), np.random.default_rng(1)
PATIENT = ROW // 5
NUMBERINGS = {
    "running": ROW + 1,
    "falling by tens": 9000 - 10 * ROW,
    "with gaps": np.sort(RNG.choice(130, 60, replace=False)),
    "a block for each class": 1001 + ROW % 30 + 1000 * (ROW // 30),
    "afresh in each class": ROW % 30,
    "one number used twice": np.r_[1, ROW[1:]],
    "written with decimals": ROW + 1.0,
}


@pytest.mark.parametrize("arrange", [dict, shuffled])
@pytest.mark.parametrize("values", NUMBERINGS.values(), ids=NUMBERINGS)
def test_a_column_that_numbers_the_rows_is_no_feature_whatever_its_heading(tmp_path, values, arrange):
    found = reading(tmp_path, arrange(noise() | {"Probe": values}))
    assert found.headings.numbering == ["Probe"]
    assert np.array_equal(found.data.X, reading(tmp_path, arrange(noise())).data.X)


@pytest.mark.parametrize(
    "heading", ["subject_id", "Sample No", "TubeID", "barcode", "MRN", "#", "index", "Unnamed: 0"]
)
def test_an_identifiers_heading_is_enough_where_the_numbers_are_far_apart(tmp_path, heading):
    numbers = np.sort(np.random.default_rng(0).choice(10**7, 60, replace=False))
    assert heading not in reading(tmp_path, shuffled(noise() | {heading: numbers})).data.names


def test_numbered_noise_scores_at_chance(tmp_path):
    result = table_job(tmp_path, {"Sample No": ROW + 1, "run": ROW + 7} | noise()).run()
    assert (
        score(result, "rslda", "balanced_accuracy_low")
        < 0.5
        < score(result, "rslda", "balanced_accuracy_high")
    )


MEASUREMENTS = {
    "dose": np.sort(RNG.normal(size=60)),
    "age": np.sort(RNG.integers(20, 80, 60)),
    "reads": RNG.choice(10**6, 60, replace=False) + 10**6 * (ROW // 30),
    "stage": np.sort(RNG.integers(0, 4, 60)),
    "marker": ROW // 30,
    "%": RNG.random(60) * 100,
    "Index": RNG.random(60),
    "Row": RNG.integers(1, 9, 60),
    "ID": RNG.random(60),
    "lipid": RNG.integers(100, 300, 60),
}


def test_measurements_stay_though_they_sort_with_the_class_or_have_an_odd_heading(tmp_path):
    assert reading(tmp_path, MEASUREMENTS | noise()).data.names[: len(MEASUREMENTS)] == list(MEASUREMENTS)


@pytest.mark.parametrize("rows", [12, 60, 400])
def test_counts_of_any_spread_are_hardly_ever_taken_for_a_numbering(rows):
    rng, y = np.random.default_rng(rows), np.arange(rows) % 2
    X = (rng.lognormal(size=(rows, 600)) * np.geomspace(1, 10**5, 600)).round()
    assert identifiers.numbering_columns(None, dict.fromkeys(range(600), "gene"), X, y) == []


def test_a_table_of_ranks_is_kept(tmp_path):
    ranks = {
        name: values if name == "label" else values.argsort().argsort() for name, values in noise().items()
    }
    assert len(reading(tmp_path, ranks).data.names) == 8


def test_sorted_whole_numbers_far_apart_are_refused_and_both_remedies_work(tmp_path):
    columns = noise() | {"mass": np.sort(np.random.default_rng(0).choice(10**6, 60, replace=False))}
    with pytest.raises(InputError, match="'mass' has whole numbers in strict order.*ignore:.*keep:"):
        reading(tmp_path, columns)
    assert "mass" in reading(tmp_path, columns, keep=("mass",)).data.names
    assert "mass" not in reading(tmp_path, columns, ignore=("mass",)).data.names


def test_a_sparse_numbering_of_one_class_after_another_is_refused_in_any_order(tmp_path):
    numbers = np.random.default_rng(0).integers(3, 12, 60).cumsum()
    with pytest.raises(
        InputError, match="'Probe' has whole numbers that run through one class after another"
    ):
        reading(tmp_path, shuffled(noise() | {"Probe": numbers}))


def test_a_column_headed_group_that_holds_treatments_is_named_and_the_remedy_works(tmp_path):
    columns = noise() | {"Group": ["drug", "placebo"] * 30}
    with pytest.raises(InputError, match="too few groups in column 'Group'.*`ignore:`"):
        table_job(tmp_path, columns)
    assert table_job(tmp_path, columns, ignore=("Group",)).inputs[0].counts["groups"] == 60


@pytest.mark.parametrize(
    ("heading", "values"),
    [("Batch", ROW // 29), ("drawn", 20210304 + ROW // 29), ("Outcome code", ROW // 30)],
)
def test_a_batch_a_date_and_a_coded_outcome_are_no_features(tmp_path, heading, values):
    assert heading not in reading(tmp_path, noise() | {heading: values}).data.names


def test_near_copies_that_nothing_names_are_refused_and_the_remedy_works(tmp_path):
    columns = noise(60, 3, alike=10)
    with pytest.raises(InputError, match="nearly the same values.*Add a column `group`"):
        reading(tmp_path, columns)
    with pytest.raises(InputError, match="nearly the same values"):
        reading(tmp_path, columns | {"Notes": ["none"] * 60}, ignore=("Notes",))
    assert reading(tmp_path, columns | {"group": ROW // 3}).data.groups.max() == 19
    assert reading(tmp_path, columns | {"group": ROW}).data.groups.max() == 59


def test_the_label_as_a_number_is_no_feature(tmp_path):
    assert reading(tmp_path, noise() | {"target": ROW // 30}).headings.numbering == ["target"]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("patient", [f"P{k}" for k in PATIENT]), ("Subject ID", PATIENT), ("donor", ROW % 12)],
)
def test_a_column_of_patients_groups_the_rows(tmp_path, heading, cells):
    found = reading(tmp_path, noise() | {heading: cells})
    assert found.headings.group == heading and heading not in found.data.names
    assert np.array_equal(found.data.groups, groups.numbered(cells))


def test_noise_with_five_samples_of_each_patient_scores_at_chance(tmp_path):
    result = table_job(tmp_path, noise(120, 5, alike=3) | {"patient": np.arange(120) // 5}).run()
    assert score(result, "rslda", "balanced_accuracy_low") < 0.5


UNEVEN = np.repeat(np.arange(12), [4, 6] * 6)
RELATED = {
    "names": (noise(), [f"T{k}" for k in PATIENT], "ignore"),
    "names, in both classes": (noise(60, 10, 3) | {"label": ROW % 2}, [f"T{k}" for k in ROW // 10], "ignore"),
    "numbers": (noise(), PATIENT, "keep"),
    "numbers, of uneven counts": (
        {
            name: values[UNEVEN * 5] + (name != "label" and ROW / 99)
            for name, values in noise().items()
            if name != "label"
        }
        | {"label": ROW // 30},
        UNEVEN,
        "keep",
    ),
}


@pytest.mark.parametrize("arrange", [dict, shuffled])
@pytest.mark.parametrize(("columns", "cells", "way_out"), RELATED.values(), ids=RELATED)
def test_related_rows_under_another_heading_are_refused_and_both_remedies_work(
    tmp_path, columns, cells, way_out, arrange
):
    columns = arrange(columns | {"Tier": cells})
    with pytest.raises(InputError, match=f"column 'Tier' seem to be related.*group:.*{way_out}:"):
        reading(tmp_path, columns)
    assert reading(tmp_path, columns, group="Tier").data.groups.max() + 1 == len(set(cells))
    assert reading(tmp_path, columns, **{way_out: ("Tier",)}).data.groups.max() + 1 == 60


@pytest.mark.parametrize("name", ["P{}_{}", "S{}rep{}"])
def test_replicates_that_only_their_names_give_away_are_refused(tmp_path, name):
    names = {"sample": [name.format(*divmod(row, 5)) for row in ROW]}
    with pytest.raises(InputError, match="start of their name in column 'sample'.*Add a column `group`"):
        reading(tmp_path, names | noise(60, 5, alike=3))
    assert reading(tmp_path, names | noise(60, 5, alike=3) | {"group": PATIENT}).headings.group == "group"
    assert reading(tmp_path, names | noise()).headings.group is None


def test_traits_and_notes_are_no_groups(tmp_path):
    rng = np.random.default_rng(0)
    text = {"sex": rng.choice(["f", "m"], 60), "ward": rng.choice(list("abcdefgh"), 60)}
    text |= {"Notes": ["rerun"] * 9 + [""] * 51, "Status": np.repeat(["patient", "control"], 30)}
    found = reading(tmp_path, text | {"Sample": [f"s{row}" for row in ROW]} | noise())
    assert found.headings.group is None
    assert found.data.about["id"] == [f"s{row}" for row in ROW]


def test_groups_ignore_case_and_a_missing_one_joins_nothing(tmp_path):
    cells = ["Antibody", "antibody", "NA", "NA", "", "7", "7.0", "07", *(f"g{k // 2}" for k in range(52))]
    found = reading(tmp_path, noise() | {"family": cells})
    assert found.data.groups[:10].tolist() == [0, 0, 1, 2, 3, 4, 4, 5, 6, 6]
    assert found.data.about["group"] == cells
    assert found.source.counts["rows that name no group"] == 3


def test_a_coordinate_is_not_taken_for_the_label(tmp_path):
    rng = np.random.default_rng(0)
    cells = {"x": rng.integers(0, 4, 60), "y": rng.integers(0, 4, 60), "area": rng.random(60)}
    cells["Cell type"] = rng.choice(["B", "T"], 60)
    with pytest.raises(InputError, match="'y' may be a coordinate.*label:"):
        reading(tmp_path, cells)
    assert reading(tmp_path, cells, label="Cell type").data.names == ["x", "y", "area"]
    assert reading(tmp_path, {"x": cells["area"], "y": ROW % 2}).headings.label == "y"


def test_labels_that_are_the_same_number_are_one_class(tmp_path):
    found = reading(tmp_path, noise() | {"label": ["0", "1", "1.0", "0.0", "1.0"] * 12}, positive="1.0")
    assert (found.data.classes, found.data.positive) == (["0", "1"], 1)
    assert found.data.y[:5].tolist() == [0, 1, 1, 0, 1]


def test_a_wide_table_is_read_in_little_more_than_its_array(tmp_path):
    counts = np.random.default_rng(0).integers(0, 50, (1500, 500))
    lines = (f"{row},{row % 2},{','.join(map(str, cells))}\n" for row, cells in enumerate(counts.tolist()))
    settings = table_settings(
        tmp_path, f"run,label,{','.join(f'g{j}' for j in range(500))}\n{''.join(lines)}"
    )
    tracemalloc.start()
    found = read(settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(found.data.X, counts)
    assert peak < 3 * counts.nbytes


def test_dates_with_points_or_blanks_are_left_out_and_a_plate_is_no_id(tmp_path):
    days = {"Entnahme": [f"{row % 28 + 1}.03.2021" for row in ROW], "seen": [""] + ["20210304"] * 59}
    found = reading(tmp_path, days | {"plate": ROW % 2} | noise())
    assert found.headings.text == ["Entnahme", "seen", "plate"] and "id" not in found.data.about
