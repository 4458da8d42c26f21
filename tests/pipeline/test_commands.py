import json
import shutil
import subprocess

import pytest
import small_study
from conftest import ROOT
from small_study import snapshot

import reportgen
from reportgen import store


@pytest.fixture(scope="module")
def built(tmp_path_factory, cli):
    folder = small_study.write(tmp_path_factory.mktemp("study")).parent
    done = cli("build", "spec.yaml", "--jobs", 1, cwd=folder)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return folder


@pytest.fixture
def study(built, tmp_path):
    return shutil.copytree(built, tmp_path / "study")


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def test_the_same_bytes_whatever_the_folder_locale_style_and_workers(built, tmp_path, cli):
    spec = small_study.write(tmp_path / "élan vital")
    (tmp_path / "matplotlibrc").write_text("lines.linewidth: 9\nfont.size: 30\nsavefig.bbox: tight\n")
    odd = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    assert cli("build", spec, "--out", "x/y", "--jobs", 2, cwd=tmp_path, env=odd).returncode == 0
    assert snapshot(tmp_path / "x/y") == snapshot(built / "site")


def test_python_does_what_the_command_does(built, tmp_path):
    assert reportgen.build(built / "spec.yaml", tmp_path / "site") == 0
    assert snapshot(tmp_path / "site") == snapshot(built / "site")


def test_no_local_path_or_comment_is_published(study):
    edit(study / "spec.yaml", "net.tsv", f"{study / 'net.tsv'}  # private remark")
    reportgen.build(study / "spec.yaml", study / "site")
    published = b"".join(snapshot(study / "site").values())
    assert not any(secret.encode() in published for secret in (str(study), str(ROOT), "private remark"))
    assert reportgen.verify(study / "site") == []


def test_render_needs_only_the_stored_results(study, cli):
    before = snapshot(study / "site")
    for path in [*study.glob("*.tsv"), *study.rglob("*.html"), *study.rglob("*.css")]:
        path.unlink()
    assert cli("render", ".", cwd=study / "site").returncode == 0
    assert snapshot(study / "site") == before


def test_check_shows_inputs_and_work_and_writes_nothing(study, cli):
    before = snapshot(study)
    done = cli("check", "spec.yaml", cwd=study)
    rows = [line.split("\t") for line in done.stdout.splitlines()]
    assert done.returncode == 0 and snapshot(study) == before
    assert ["trimers", "network", "file", "net.tsv"] in rows
    assert rows[-1][2] == "work ahead"


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("spec.yaml", "net.tsv", "gone.tsv", "spec.yaml, line 5"),
        ("spec.yaml", "folds: 3", "folds: 99", "folds"),
        ("spec.yaml", "folds: 3", "flods: 3", "Did you mean 'folds'"),
    ],
)
def test_bad_input_is_one_error_and_leaves_the_site(study, built, cli, file, old, new, words):
    edit(study / file, old, new)
    done = cli("build", "spec.yaml", cwd=study)
    assert done.returncode == 2 and words in done.stderr and len(done.stderr.splitlines()) == 1
    assert snapshot(study / "site") == snapshot(built / "site")


def test_verify_passes_on_an_honest_site(built, tmp_path, cli):
    site = shutil.copytree(built / "site", tmp_path / "copy")
    done = cli("verify", site, "--data", built, "--jobs", 1)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 1)
    assert cli("verify", site, cwd=tmp_path).returncode == 2


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("site.json", '"format": 2', '"format": 3', "Upgrade reportgen"),
        ("trimers/results.json", '"format": 2', '"format": 99', "Upgrade reportgen"),
        ("trimers/results.json", "{", "", "damaged"),
        ("trimers/results.json", '"positives"', '"lost"', "cannot be drawn"),
        ("trimers/scores.tsv", "method", "x\ty", "damaged"),
        ("site.json", '"trimers"', '"../trimers"', "cannot name a file"),
    ],
)
def test_newer_or_damaged_results_are_refused_and_kept(study, file, old, new, words):
    edit(study / "site" / file, old, new)
    before = snapshot(study)
    with pytest.raises(reportgen.InputError, match=words):
        reportgen.render(study / "site")
    assert snapshot(study) == before


def test_titles_stay_text(study):
    title = '<script>alert(1)</script> "$x$" {{ 7*7 }}'
    edit(study / "spec.yaml", "A small study", json.dumps(title))
    edit(study / "spec.yaml", "    simulated", f"    title: {json.dumps(title)}\n    simulated")
    reportgen.build(study / "spec.yaml", study / "site")
    for page in (study / "site").rglob("*.html"):
        text = page.read_text("utf-8")
        assert "<script>alert" not in text and "&lt;script&gt;alert" in text and "{{ 7*7 }}" in text


def test_init_builds_as_it_stands_and_replaces_nothing(tmp_path, cli):
    assert cli("init", tmp_path / "new").returncode == 0
    assert cli("build", "spec.yaml", "--jobs", 1, cwd=tmp_path / "new").returncode == 0
    assert all(result["simulated"] for result in store.read(tmp_path / "new/site").experiments.values())
    (tmp_path / "new/spec.yaml").write_text("mine")
    assert cli("init", tmp_path / "new").returncode == 2
    assert (tmp_path / "new/spec.yaml").read_text() == "mine"
    assert (tmp_path / "new/.github/workflows/pages.yml").read_bytes() == (
        ROOT / ".github/workflows/pages.yml"
    ).read_bytes()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflows_pass_actionlint():
    done = subprocess.run(
        ["actionlint", *ROOT.glob(".github/workflows/*.yml")], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("out", [".", "/proc/site", "spec.yaml/site"])
def test_a_place_that_cannot_take_the_site_is_refused_before_any_work(study, cli, out):
    done = cli("build", "spec.yaml", "--out", out, cwd=study)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1, done.stderr


@pytest.mark.parametrize("command", [("build", "spec.yaml"), ("render", "site")])
def test_a_merge_conflict_in_the_manifest_mends_itself(study, built, cli, command):
    (study / "site/theirs.html").write_text("from the other branch")
    conflict = '<<<<<<< HEAD\n  "index.html",\n=======\n  "theirs.html",\n>>>>>>> other\n'
    edit(study / "site/reportgen-files.json", '  "index.html",\n', conflict)
    assert cli(*command, cwd=study).returncode == 0
    assert snapshot(study / "site") == snapshot(built / "site")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_after_init_git_keeps_the_site_whole(built, tmp_path, cli):
    def git(*words):
        options = ["-c", "core.autocrlf=true", "-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *options, *words], cwd=tmp_path, check=True, capture_output=True)

    (tmp_path / ".gitignore").write_text("*.tsv\n/site")
    assert cli("init", tmp_path).returncode == 0
    shutil.copytree(built / "site", tmp_path / "site")
    for words in (["init"], ["add", "."], ["commit", "-m", "Publish"], ["clone", ".", "clone"]):
        git(*words)
    assert snapshot(tmp_path / "clone/site") == snapshot(built / "site")
    assert (tmp_path / ".gitignore").read_text().startswith("*.tsv\n/site\n")
