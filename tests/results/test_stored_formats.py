"""What a release stored opens, whole, in every later one. The examples are never regenerated."""

import zipfile

import pytest
from conftest import ROOT
from markupsafe import escape
from small_study import snapshot

import reportgen
from reportgen import store


@pytest.mark.parametrize(("format_number", "kinds"), [(1, 5), (2, 6)])
def test_a_stored_site_opens_and_renders_whole(tmp_path, format_number, kinds):
    with zipfile.ZipFile(ROOT / f"tests/stored/site_{format_number}.zip") as archive:
        archive.extractall(tmp_path / "site")
    before = snapshot(tmp_path / "site")
    reportgen.render(tmp_path / "site")
    del before["reportgen-files.json"]  # it lists the pages, which a later release may add to
    assert before.items() <= snapshot(tmp_path / "site").items()
    experiments = store.read(tmp_path / "site").experiments
    assert len({result["kind"] for result in experiments.values()}) == kinds
    for name, result in experiments.items():
        page = (tmp_path / "site" / name / "index.html").read_text("utf-8")
        assert all(f'href="{table}.tsv"' in page for table in result["tables"])
        assert all((tmp_path / "site" / name / f"{slug}.html").is_file() for slug in result["items"])
        assert escape(result["finding"]) in page if format_number == 1 else len(result["finding"]) > 40
