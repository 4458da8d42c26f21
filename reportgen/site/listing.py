"""A module's stored source as rows of explanation and equations beside the lines that they describe."""

import ast
import io
import keyword
import re
import tokenize
from dataclasses import dataclass, field

from markupsafe import Markup, escape

EQUATION = "eq:"
_CODE = re.compile(
    r"""(?P<string>\b[rbf]{1,2}(?="|')|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?P<comment>\#.*)"""
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)|(?P<number>\b[0-9][0-9_.]*(?:e-?[0-9]+)?)"
    r"|(?P<name>(?<=\bdef )\w+|(?<=\bclass )\w+)"
)


@dataclass
class Block:
    """`notes` are ("text" | "verbatim" | "equation", content) in order; `lines` are (number, code)."""

    name: str = ""  # of the function or class that starts here
    notes: list[tuple[str, str]] = field(default_factory=list)
    lines: list[tuple[int, str]] = field(default_factory=list)

    def add_prose(self, prose: str) -> None:
        """Paragraphs end at a blank line or an equation; indented ones and lists keep their layout."""
        for part in re.split(rf"(?m)^\s*({EQUATION}.*)$|\n\s*\n", prose):
            if part and part.startswith(EQUATION):
                self.notes.append(("equation", part.removeprefix(EQUATION).strip()))
            elif part and part.strip():
                laid_out = re.search(r"(?m)^(  |- |[0-9]\. )", part)
                self.notes.append(("verbatim" if laid_out else "text", part.strip("\n")))


def _definitions(node: ast.AST, prefix: str = "") -> list[tuple[str, ast.FunctionDef | ast.ClassDef]]:
    found = []
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.ClassDef):
            found += [(prefix + child.name, child), *_definitions(child, f"{prefix}{child.name}.")]
    return found


def blocks(lines: list[str]) -> list[Block]:
    """The first block is the module's docstring alone. Every line of code is in exactly one of the others."""
    source = "\n".join(lines)
    tree = ast.parse(source)
    starts: dict[int, Block] = {}
    docstring_lines: set[int] = set()
    for name, node in [("", tree), *_definitions(tree)]:
        first = 0 if isinstance(node, ast.Module) else min(n.lineno for n in [node, *node.decorator_list])
        starts[first] = Block(name)
        if (docstring := ast.get_docstring(node)) is not None:
            starts[first].add_prose(docstring)
            docstring_lines.update(range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1))
    comments = {
        token.start[0]: token.string[1:].removeprefix(" ")
        for token in tokenize.generate_tokens(io.StringIO(source).readline)
        if token.type == tokenize.COMMENT and token.line.lstrip().startswith("#")
    }
    found, pending = [starts[0], Block()], []
    for number, line in enumerate(lines, 1):
        if number in comments:
            pending.append(comments[number])
        elif number not in docstring_lines and line.strip():
            if number in starts or pending:
                found.append(starts.get(number, Block()))
                found[-1].add_prose("\n".join(pending))
                pending = []
            found[-1].lines.append((number, line))
    return [found[0], *(block for block in found[1:] if block.lines)]


def equations_of(lines: list[str], function: str) -> list[str]:
    """The equations within one function or class, named as on the page."""
    found, current = [], ""
    for block in blocks(lines):
        current = block.name or current
        if current == function:
            found += [content for kind, content in block.notes if kind == "equation"]
    return found


def highlight(line: str) -> Markup:
    """One line of Python, escaped, with its keywords, strings, numbers and definitions marked."""
    pieces, end = [], 0
    for match in _CODE.finditer(line):
        pieces += [
            escape(line[end : match.start()]),
            f'<span class="{match.lastgroup}">{escape(match[0])}</span>',
        ]
        end = match.end()
    return Markup("".join([*pieces, escape(line[end:])]))


def prose(text: str) -> Markup:
    """Escaped text, with `backticks` as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
