"""The pairing of equations with code, and its form on the page."""

import ast
import html
import re
import sys
from importlib import import_module
from xml.etree import ElementTree

import pytest
from conftest import ROOT

from reportgen import audit
from reportgen.core.cache import Cache
from reportgen.core.files import bundled
from reportgen.core.workers import Workers
from reportgen.experiments import Context
from reportgen.pipeline import building
from reportgen.site.listing import blocks, highlight
from reportgen.site.mathml import equation

SHOWN = {page.slug: page.modules for page in audit.pages()}
MODULES = [module for modules in SHOWN.values() for module in modules]
MATHML_CORE = "math mrow mi mn mo mtext mspace mfrac msqrt msub msup msubsup munder mover munderover"


def paired(module):
    """Each equation of a module, with the line of the statement below it."""
    for block in blocks(audit.source_of(module).split("\n"))[1:]:
        yield from ((text, block.lines[0][0]) for kind, text in block.notes if kind == "equation")


def test_every_module_with_an_equation_is_on_exactly_one_page():
    package = ROOT / "reportgen"
    with_equations = {
        ".".join(path.relative_to(package).with_suffix("").parts)
        for path in package.rglob("*.py")
        if re.search(r"(?m)^\s*# eq:", path.read_text("utf-8"))
    }
    assert with_equations <= set(MODULES)
    assert len(MODULES) == len(set(MODULES))
    assert all(with_equations & set(modules) for modules in SHOWN.values())


@pytest.mark.parametrize("module", MODULES)
def test_each_equation_stands_directly_above_a_statement_and_becomes_mathml(module):
    source = audit.source_of(module)
    assert not re.search(r"(?m)^\s*# eq:.*\n(\s*#.*\n)*\s*\n", source), "an equation above an empty line"
    statements = {
        node.lineno for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt | ast.expr)
    }
    pairs = list(paired(module))
    assert len(pairs) >= len(re.findall(r"(?m)^\s*# eq:", source))
    for text, line in pairs:
        assert line in statements and "\\" not in text, text
        tree = ElementTree.fromstring(f"<math>{equation(text).replace('<wbr>', '')}</math>".replace("\n", ""))
        assert {element.tag for element in tree.iter()} <= set(MATHML_CORE.split()), text


@pytest.mark.parametrize("module", MODULES)
def test_a_page_shows_all_of_the_code_under_its_own_line_numbers(module):
    lines = audit.source_of(module).split("\n")
    shown = dict(line for block in blocks(lines) for line in block.lines)
    for node in ast.walk(ast.parse("\n".join(lines))):
        if isinstance(node, ast.Name | ast.Return | ast.Call):
            on_page = html.unescape(re.sub("<[^>]+>", "", str(highlight(shown[node.lineno]))))
            assert on_page == lines[node.lineno - 1]


def test_the_line_under_each_equation_really_runs():
    wanted = {
        (import_module(f"reportgen.{module}").__file__, line): text
        for module in MODULES
        for text, line in paired(module)
        if audit.source_of(module).split("\n")[line - 1].startswith(" ")  # the others ran on import
    }
    files = {file for file, _ in wanted}
    for module in MODULES:  # an earlier test may have filled a table that is computed once
        for value in vars(import_module(f"reportgen.{module}")).values():
            getattr(value, "cache_clear", lambda: None)()

    def trace(frame, event, arg):
        wanted.pop((frame.f_code.co_filename, frame.f_lineno), None)
        return trace if frame.f_code.co_filename in files else None

    spec, previous = bundled("demo.yaml", "specs"), sys.gettrace()
    sys.settrace(trace)
    try:
        site = building.compute(building.load_spec(spec, None), spec, Context(Workers(), Cache()))
    finally:
        sys.settrace(previous)
    assert list(site.methods) == list(SHOWN)
    assert wanted == {}


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ("x_i^2", "<msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup>"),
        ("frac{1}{n}", "<mfrac><mrow><mn>1</mn></mrow><mrow><mi>n</mi></mrow></mfrac>"),
        ("∑_{i<j}", "<munder><mo>∑</mo><mrow><mi>i</mi><mo>&lt;</mo><mi>j</mi></mrow></munder>"),
        ("sqrt{λ}", "<msqrt><mrow><mi>λ</mi></mrow></msqrt>"),
        ('"<b>"', "<mtext>&lt;b&gt;</mtext>"),
    ],
)
def test_notation(text, markup):
    assert equation(text) == f'<math displaystyle="true">{markup}</math>'


@pytest.mark.parametrize("text", ["frac{1}{2", "x_", "a}"])
def test_broken_notation_is_an_error(text):
    with pytest.raises(ValueError):
        equation(text)
