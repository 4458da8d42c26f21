"""The manual's commands and examples run, and its reference matches the schema."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import MISSING, fields
from pathlib import Path
from types import ModuleType
from typing import get_type_hints

import pytest
from conftest import ROOT

import reportgen
from reportgen.core import files
from reportgen.experiments import KINDS, module_of
from reportgen.pipeline import building
from reportgen.site import pages
from reportgen.spec.values import describe

DOCS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def fenced(path, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", path.read_text("utf-8"))


def row(field, kind):
    """A key as the reference gives it."""
    default = field.default
    shown = f"[{', '.join(map(str, default))}]" if isinstance(default, tuple) else str(default).lower()
    shown = "required" if default is MISSING else "" if default in (None, ()) else f"`{shown}`"
    return f"| `{field.name}` | {describe(kind, field.metadata)} | {shown} | {field.metadata['doc']} |"


def rows_of(kind):
    settings = module_of(kind).Settings
    return [row(field, get_type_hints(settings)[field.name]) for field in fields(settings)]


@pytest.mark.parametrize("kind", KINDS)
def test_the_spec_reference_lists_each_key_as_the_schema_has_it(kind):
    text = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("spec.md", f"kinds/{kind}.md"))
    tables = re.findall(r"(?m)^\| key \| value .*\n((?:\|.*\n)+)", text)
    documented = re.findall(r"(?m)^\| `.*", "".join(tables))
    assert sorted(documented) == sorted(rows_of(kind))


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text("utf-8"))
    assert [link for link in links if not (path.parent / link).exists()] == []


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    "path", [path for path in DOCS if fenced(path, "sh") or path.stem == "models"], ids=lambda path: path.name
)
def test_commands_run(path, tmp_path):
    """`sh` blocks run in order in an empty folder, then the page's `python` blocks beside what they made."""
    script = "".join(fenced(path, "sh"))
    script += "".join(f"python - <<'END'\n{code}END\n" for code in fenced(path, "python"))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_the_architecture_pages_new_kind_builds(tmp_path, monkeypatch):
    page = ROOT / "docs/architecture.md"
    module = ModuleType("reportgen.experiments.network_hubs")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(fenced(page, "python")[0], module.__dict__)
    templates = shutil.copytree(files.bundled("", "templates"), tmp_path / "templates")
    (templates / "kinds/network-hubs").mkdir(parents=True)
    for name, text in zip(("summary", "page"), fenced(page, "jinja")):
        (templates / f"kinds/network-hubs/{name}.html").write_text(text)
    monkeypatch.setattr(pages, "bundled", lambda name, folder: templates / name)
    monkeypatch.setattr(building, "KINDS", ["network-hubs"])
    (tmp_path / "net.tsv").write_text("A B 1\nB C 2\n")
    (tmp_path / "spec.yaml").write_text("experiments: {hubs: {kind: network-hubs, network: net.tsv}}")
    reportgen.build(tmp_path / "spec.yaml", tmp_path / "site")
    assert "The largest hub is B." in (tmp_path / "site/hubs/index.html").read_text("utf-8")


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_to_sections_name_a_heading(path):
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\(([\w./-]+\.md|)#([^)]+)\)", path.read_text("utf-8"))
    assert [link for link in links if link[1] not in anchors(path.parent / (link[0] or path.name))] == []
