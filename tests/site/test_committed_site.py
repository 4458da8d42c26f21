"""`site/` is what this code computes from the real data."""

import pytest
from conftest import OTHER_ARITHMETIC, ROOT

from reportgen import audit
from reportgen.pipeline import building
from reportgen.results import storage
from reportgen.spec.loader import as_text

SITE = ROOT / "site"


def test_it_shows_the_source_as_it_is_now():
    for method in storage.read(SITE).methods.values():
        for module, lines in method.source.items():
            assert lines == audit.source_of(module).split("\n"), f"{module} changed: rebuild site/"


def test_it_is_small_enough_to_publish():
    assert 0 < sum(path.stat().st_size for path in SITE.rglob("*")) < 20_000_000


def test_it_was_built_from_the_papers_spec(fetched):
    assert storage.read(SITE).spec == as_text(building.load_spec(ROOT / "specs/papers.yaml", fetched))


@pytest.mark.parametrize("arithmetic", [{}, OTHER_ARITHMETIC], ids=["this processor", "another"])
def test_every_number_recomputes(fetched, cli, arithmetic):
    done = cli("verify", SITE, "--data", fetched, "--jobs", 1, env=arithmetic)
    assert done.stdout.splitlines()[1:20] == [] and "Verified" in done.stderr
