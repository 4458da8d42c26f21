"""What a release stored opens, whole, in every later one. The examples are never regenerated."""

import zipfile

from conftest import ROOT
from markupsafe import escape
from small_study import snapshot

import reportgen
from reportgen import store


def test_a_site_of_format_1_opens_and_renders_unchanged(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/stored/site_1.zip") as archive:
        archive.extractall(tmp_path / "site")
    before = snapshot(tmp_path / "site")
    reportgen.render(tmp_path / "site")
    del before["reportgen-files.json"]  # it lists the pages, which a later release may add to
    assert before.items() <= snapshot(tmp_path / "site").items()
    experiments = store.read(tmp_path / "site").experiments
    assert len({result["kind"] for result in experiments.values()}) == 5
    for name, result in experiments.items():
        assert escape(result["finding"]) in (tmp_path / "site" / name / "index.html").read_text("utf-8")
