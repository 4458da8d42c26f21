import itertools
import json
import os
import signal
import subprocess
import sys
import time

import pytest
import small_study
from small_study import snapshot

from reportgen.core.errors import InputError
from reportgen.pipeline import publish

OLD = {"index.html": b"old", "a/gone.tsv": b"old", "b/kept.tsv": b"old"}
NEW = {"index.html": b"new", "b/kept.tsv": b"new", "c/added.tsv": b"new"}
FOREIGN = {"CNAME": b"example.org", "a/notes.txt": b"mine", ".git/HEAD": b"ref"}
linux = pytest.mark.skipif(sys.platform != "linux", reason="kills and limits processes the Linux way")


def put(out, contents):
    with publish.drafting(out) as draft:
        publish.write_files(draft, contents)


def visible(out):
    return {name: content for name, content in snapshot(out).items() if name != publish.MANIFEST}


@pytest.fixture
def out(tmp_path):
    put(tmp_path / "site", OLD)
    publish.write_files(tmp_path / "site", FOREIGN)
    return tmp_path / "site"


@pytest.mark.parametrize("can_exchange", [True, False])
def test_only_own_files_change_and_the_folder_stays_the_same_one(out, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(publish, "_exchange", lambda first, second: False)
    inode = out.stat().st_ino
    put(out, NEW)
    assert visible(out) == NEW | FOREIGN
    assert out.stat().st_ino == inode
    assert [path.name for path in out.parent.iterdir()] == ["site"]


@pytest.mark.parametrize("name", ["CNAME", "CNAME/inside", "a", "link/inside"])
def test_a_users_file_in_the_way_stops_the_build(out, tmp_path, name):
    (tmp_path / "elsewhere").mkdir()
    (out / "link").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="not written by reportgen"):
        put(out, {name: b"x"})
    assert visible(out) == OLD | FOREIGN
    assert not list((tmp_path / "elsewhere").iterdir())


def test_a_forged_manifest_reaches_nothing_outside(out, tmp_path):
    (tmp_path / "precious").write_text("x")
    manifest = json.loads((out / publish.MANIFEST).read_text())
    manifest["files"] += ["../precious", "../../precious", str(tmp_path / "precious")]
    (out / publish.MANIFEST).write_text(json.dumps(manifest))
    put(out, NEW)
    assert (tmp_path / "precious").read_text() == "x"


def killed_at(step, out):
    """Publish NEW in a child that gets SIGKILL just before its `step`-th call on the file system."""
    if (child := os.fork()) == 0:
        calls = itertools.count()

        def hook(event, args):
            if event.startswith(("open", "os.", "shutil.", "ctypes.")) and next(calls) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(hook)
            put(out, NEW)
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@linux
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_every_step_leaves_one_whole_site(out):
    seen = []
    for step in itertools.count():
        if not killed_at(step, out):
            break
        seen.append(visible(out))
        assert seen[-1] in (OLD | FOREIGN, NEW | FOREIGN), step
        put(out, OLD)
        assert visible(out) == OLD | FOREIGN
        assert [path.name for path in out.parent.iterdir()] == ["site"]
    assert OLD | FOREIGN in seen and NEW | FOREIGN in seen


@pytest.fixture(scope="module")
def two_studies(tmp_path_factory, cli):
    """Two specs, and the site that each gives."""
    folder = tmp_path_factory.mktemp("studies")
    specs = [small_study.write(folder / n, small_study.SPEC.replace("trimers:", f"{n}:")) for n in "ab"]
    for spec in specs:
        assert cli("build", spec, "--out", spec.parent / "site", "--jobs", 1).returncode == 0
    return specs, [snapshot(spec.parent / "site") for spec in specs]


def start(spec, out):
    command = [sys.executable, "-m", "reportgen", "build", spec, "--out", out, "--jobs", "1"]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL)


@linux
def test_a_real_build_killed_while_it_writes_leaves_the_old_site(two_studies, tmp_path):
    specs, sites = two_studies
    publish.write_files(tmp_path / "site", sites[0])
    process = start(specs[1], tmp_path / "site")
    while process.poll() is None and not list(tmp_path.glob(".*/draft/site.json")):
        time.sleep(0.002)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    assert snapshot(tmp_path / "site") == sites[0]


@linux
def test_racing_builds_leave_one_whole_site(two_studies, tmp_path):
    specs, sites = two_studies
    processes = [start(spec, tmp_path / "site") for spec in specs * 2]
    assert [process.wait() for process in processes] == [0] * 4
    assert snapshot(tmp_path / "site") in sites


@linux
def test_a_build_that_runs_out_of_space_leaves_the_old_site(two_studies, tmp_path, cli):
    import resource

    specs, sites = two_studies
    publish.write_files(tmp_path / "site", sites[0])
    done = cli(
        *("build", specs[1], "--out", tmp_path / "site", "--jobs", 1),
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert done.returncode == 2 and "cannot be written" in done.stderr
    assert snapshot(tmp_path / "site") == sites[0]
    assert [path.name for path in tmp_path.iterdir()] == ["site"]
