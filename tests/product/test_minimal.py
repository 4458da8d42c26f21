"""Everything but building and verifying a site needs numpy alone."""

import re
import subprocess
import sys

import pytest

from reportgen.core.files import bundled

NUMPY_ALONE = """
import sys
sys.modules.update(dict.fromkeys(["yaml", "jinja2", "markupsafe", "matplotlib", "scipy", "distributed"]))
"""
COMMAND = NUMPY_ALONE + "from reportgen.cli import main; sys.exit(main())"


def python(code, *words):
    return subprocess.run([sys.executable, "-c", code, *words], capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("command", "given"),
    [
        ("rank", "simulated_network.tsv"),
        ("energy", "simulated_structures"),
        ("classify", "simulated_structures"),
        ("hotspots", "simulated_structures"),
    ],
)
def test_commands(command, given):
    done = python(COMMAND, command, bundled(given))
    assert done.returncode == 0 and len(done.stdout.splitlines()) > 2, done.stderr


def test_python_names():
    names = "r.rank, r.export, r.classify, r.energy, r.hotspots, "
    names += "r.read_network, r.read_complexes, r.read_domains, r.read_structure, m.SVM, m.RVM, m.SparseLDA"
    done = python(f"{NUMPY_ALONE}import reportgen as r; m = r.models; print(all(map(callable, [{names}])))")
    assert done.stdout == "True\n", done.stderr


def test_build_says_what_it_lacks(tmp_path):
    done = python(COMMAND, "build", "--out", tmp_path)
    assert done.returncode == 2 and re.search("needs the package '(yaml|jinja2)'", done.stderr)


def test_help_starts_without_numpy():
    done = python(f"import sys; sys.modules['numpy'] = None{COMMAND}", "--help")
    assert done.returncode == 0 and "classify" in done.stdout
