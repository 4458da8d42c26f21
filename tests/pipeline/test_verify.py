"""`verify` passes an honest site under any arithmetic, and no site in which any file was changed."""

import json
import random
import re
import shutil
import zipfile

import pytest
import small_study
from conftest import OTHER_ARITHMETIC, ROOT
from hypothesis import given
from hypothesis import strategies as st

import reportgen
from reportgen.cli import main
from reportgen.core.tables.table import plain
from reportgen.pipeline import building
from reportgen.results import storage
from reportgen.results.comparison import same


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    spec = small_study.write(tmp_path_factory.mktemp("study"))
    reportgen.build(spec, spec.parent / "site")
    return spec.parent


@pytest.fixture
def site(built, tmp_path):
    return shutil.copytree(built, tmp_path / "study") / "site"


@pytest.fixture
def verify(site, capsys):
    def run(*words):
        status = main(["verify", str(site), "--jobs", "1", *map(str, words)])
        out, err = capsys.readouterr()
        return status, out + err

    return run


def edit(path, pattern, new):
    text, count = re.subn(pattern, new, path.read_text("utf-8"), count=1)
    assert count and text != path.read_text("utf-8")
    path.write_text(text, "utf-8")


def test_an_honest_site_is_verified(verify):
    status, said = verify()
    assert status == 0 and "Verified" in said


def test_the_demo_verifies_under_other_arithmetic(demo, cli):
    done = cli("verify", demo, "--jobs", 1, env=OTHER_ARITHMETIC)
    assert (done.returncode, done.stdout.splitlines()[1:10]) == (0, [])


@pytest.mark.parametrize(
    ("file", "pattern", "new"),
    [
        ("trimers/index.html", r'(class="dots c1"[^>]* d="M)\d', r"\g<1>99"),
        ("index.html", 'href="provenance.html"', 'href="https://example.org/"'),
        ("index.html", r'(#cell-scores[^"]*">)0\.\d', r"\g<1>1.0"),
        ("methods/svm.html", "<msub>(.*?)</msub>", r"<msup>\1</msup>"),
        ("methods/svm.json", "import numpy as np", "import numpy as mp"),
        ("trimers/results.json", '"met": true', '"met": false'),
        ("trimers/results.json", '"worst": null', '"worst": 1e-15'),
        ("trimers/results.json", r'"bound": [\d.e-]+', '"bound": 1e-13'),
        ("trimers/results.json", '"verdict": "holds"', '"verdict": "not settled"'),
        ("trimers/results.json", r'"tolerances": {[^}]*}', '"tolerances": {"*": 9}'),
        ("trimers/scores.tsv", r"\t0\.[1-9]", "\t0.0"),
        ("site.json", "A small study", "A large study"),
        ("site.json", r'"reportgen": "[\d.]+"', '"reportgen": "9.0.0"'),
        ("site.json", r'"numpy": "[^"]+"', '"numpy": "0.1"'),
        ("spec.yaml", "folds: 3", "folds: 5"),
        ("assets/site.css", "--paper: #f", "--paper: #e"),
        ("assets/tables.js", "use strict", "use sloppy"),
        ("reportgen-files.json", '"index.html",', '"index.html", "CNAME",'),
    ],
)
def test_an_edit_is_named(site, verify, file, pattern, new):
    """Drawing the pages again after an edit to a stored result must not hide it."""
    edit(site / file, pattern, new)
    if file.endswith((".json", ".tsv")) and file not in ("site.json", "reportgen-files.json"):
        reportgen.render(site)
    status, said = verify()
    assert status == 1 and "Verified" not in said
    assert file in said or file == "site.json"


@pytest.mark.parametrize("damage", ["deleted", "emptied", "halved", "a byte changed", "a folder"])
def test_damage_to_any_file_gets_a_message(built, site, verify, monkeypatch, damage):
    honest = storage.read(built / "site")
    monkeypatch.setattr(building, "compute", lambda *arguments: honest)  # the run is the same every time
    names = json.loads((site / "reportgen-files.json").read_text())["files"]
    one_of_each = {(name.partition("/")[0], name.rpartition(".")[2]): name for name in names}
    for name in [*one_of_each.values(), "reportgen-files.json"]:
        path, content = site / name, (site / name).read_bytes()
        at = random.Random(name).randrange(len(content))
        changed = {
            "emptied": b"",
            "halved": content[:at],
            "a byte changed": content[:at] + b"\xff" + content[at + 1 :],
        }
        path.unlink()
        if damage in changed:
            path.write_bytes(changed[damage])
        elif damage == "a folder":
            path.mkdir()
        status, said = verify()
        assert status in (1, 2) and "Verified" not in said, name
        shutil.rmtree(path, ignore_errors=True)
        path.write_bytes(content)


@pytest.mark.parametrize("file", ["site.json", "trimers/results.json", "methods/features.json"])
def test_a_value_of_the_wrong_type_gets_a_message(built, site, verify, monkeypatch, file):
    honest = storage.read(built / "site")
    monkeypatch.setattr(building, "compute", lambda *arguments: honest)
    document = json.loads((site / file).read_text("utf-8"))
    rng = random.Random(0)
    for key in document:
        for wrong in rng.sample([None, 7, "x", [7], {"x": 7}, [[]], float("nan")], 2):
            if wrong != document[key]:
                (site / file).write_text(json.dumps(document | {key: wrong}), "utf-8")
                status, said = verify()
                assert status in (1, 2) and "Verified" not in said, (key, wrong)


def test_an_added_page_is_a_difference(site, verify):
    shutil.copy(site / "index.html", site / "trimers/better.html")
    status, said = verify()
    assert status == 1 and "trimers/better.html" in said and "Verified" not in said


def test_a_users_own_file_is_named_and_makes_the_check_partial(site, verify):
    (site / "CNAME").write_text("example.org")
    status, said = verify()
    assert status == 0 and "CNAME" in said and "Verified" not in said


def test_a_library_version_that_this_run_cannot_confirm_is_named(site, verify):
    edit(site / "site.json", r'"numpy": "[^"]+"', '"numpy": "0.1"')
    reportgen.render(site)
    status, said = verify()
    assert status == 0 and "built with numpy 0.1" in said


def test_numbers_of_another_release_are_compared_and_the_release_is_named(site, verify):
    edit(site / "site.json", r'"reportgen": "[\d.]+"', '"reportgen": "9.0.0"')
    assert "Differences" not in verify()[1]
    edit(site / "trimers/scores.tsv", r"\t0\.[1-9]", "\t0.0")
    status, said = verify()
    assert status == 1 and "Differences: 1." in said and "built with reportgen 9.0.0" in said


def test_a_missing_or_cut_table_is_described(site, verify):
    edit(site / "trimers/scores.tsv", r"\t[^\t]*\n$", "")
    assert "does not have" in verify()[1]
    (site / "trimers/scores.tsv").unlink()
    assert "scores.tsv: is missing from the site" in verify()[1]


def test_a_changed_input_is_named(site):
    with (site.parent / "net.tsv").open("a") as network:
        network.write("NEW1\tNEW2\t1\n")
    assert "inputs.net.tsv.sha256" in [found.place for found in reportgen.verify(site)]


def test_a_site_of_another_release_is_checked_as_far_as_it_can_be(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/stored/site_1.zip") as archive:
        archive.extractall(tmp_path / "site")
    stored = storage.read(tmp_path / "site")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reportgen.pipeline.verification._spec_that_ran", lambda *arguments: None)
        patch.setattr(building, "compute", lambda *arguments: stored)
        found = reportgen.verify(tmp_path / "site")
    assert {one.place for one in found} == {"not checked"}
    assert {"index.html", "site.json"} <= {one.file for one in found}


def test_inputs_are_found_again_without_their_folders(tmp_path, monkeypatch, capsys):
    """No folder above an input is published, and two inputs with one name stay distinct."""
    for strain in ("mutant", "wildtype"):
        small_study.write(tmp_path / "private" / strain)
    with (tmp_path / "private/mutant/net.tsv").open("a") as network:
        network.write("NEW1\tNEW2\t1\n")
    head, body = small_study.SPEC.replace("known.tsv", "../private/mutant/known.tsv").split("  trimers:")
    spec = tmp_path / "work/specs/both.yaml"
    spec.parent.mkdir(parents=True)
    bodies = [body.replace("net.tsv", f"../private/{strain}/net.tsv") for strain in ("wildtype", "mutant")]
    spec.write_text(f"{head}  one:{bodies[0]}  two:{bodies[1]}".replace("../", "../../"))
    site = tmp_path / "work/site"
    reportgen.build(spec, site)
    published = b"".join(small_study.snapshot(site).values())
    assert not any(word in published for word in (b"private", b"mutant", b"wildtype"))
    assert [one.inputs[0].name for one in storage.read(site).experiments.values()] == [
        "net.tsv~2",
        "net.tsv~1",
    ]

    monkeypatch.chdir(site.parent)
    with pytest.raises(reportgen.InputError, match="--data a folder .* or --spec"):
        reportgen.verify(site)
    assert reportgen.verify(site, spec=spec) == []
    with pytest.raises(reportgen.InputError, match="'known.tsv' could be"):
        reportgen.verify(site, data=tmp_path / "private")
    (tmp_path / "private/wildtype/known.tsv").unlink()
    assert reportgen.verify(site, data=tmp_path / "private") == []
    monkeypatch.chdir(spec.parent)
    assert reportgen.verify(site) == []


@given(st.floats(1e-6, 1e6), st.sampled_from([-1, 1]))
def test_a_float_may_differ_by_its_last_digit_and_no_more(size, sign):
    value = sign * size
    assert same(plain(value * (1 + 1e-9)), plain(value * (1 - 1e-9)))
    assert not same(plain(value * (1 + 3e-5)), plain(value))


def test_counts_and_calls_have_no_tolerance():
    assert not any(
        same(a, b, 5) for a, b in [(1, 2), (True, 1), ("obligate", "transient"), (None, 0), (0, None)]
    )
