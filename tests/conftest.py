import os
import shutil
import subprocess
import sys
from pathlib import Path

for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

import numpy as np  # noqa: E402
import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

ROOT = Path(__file__).resolve().parent.parent
# Another processor, as far as one machine can play it: an older BLAS kernel, and numpy without wide vectors.
OTHER_ARITHMETIC = {
    "OPENBLAS_CORETYPE": "Sandybridge",
    "NPY_DISABLE_CPU_FEATURES": " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", [])),
}
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["REPORTGEN_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's files, which is not part of the project."""
    folder = ROOT.parent / "shared"
    if not (folder / "reference").is_dir():
        pytest.skip("needs the third-party data in ../shared, which the project may not redistribute")
    return folder


@pytest.fixture(scope="session")
def fetched():
    """A folder with the inputs of specs/papers.yaml."""
    for folder in (ROOT.parent / "shared/data", ROOT / "inputs"):
        if (folder / "yeast").is_dir():
            return folder
    pytest.skip("needs the public yeast data: run `reportgen fetch`")


@pytest.fixture(scope="session")
def cli():
    """Run the command as a user would: cli("rank", path, cwd=…) gives returncode, stdout and stderr."""

    def run(*words, env=None, **options):
        command = [sys.executable, "-m", "reportgen", *map(str, words)]
        environment = {**os.environ, **(env or {})}
        done = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


def pytest_sessionfinish(session):
    """CI has every oracle and every shared file, so there a skip is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("REPORTGEN_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def demo(tmp_path_factory, cli):
    """The demo site, built with no arguments, no display, and a home that cannot be written."""
    folder = tmp_path_factory.mktemp("demo")
    (home := folder / "home").touch()  # a file, so that not even root can write below it
    unset = dict.fromkeys(
        ("DISPLAY", "REPORTGEN_CACHE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR"), ""
    )
    done = cli("build", cwd=folder, env={"HOME": str(home), **unset})
    assert done.returncode == 0, done.stderr
    return folder / "demo-site"


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with api.sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)
