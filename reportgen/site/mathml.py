"""The notation of `# eq:` comments, as MathML Core.

Unicode symbols stand for themselves. `_x`, `^x`, `_{…}` and `^{…}` are scripts; `frac{…}{…}` and `sqrt{…}`
are what they say; "quoted words" are text; a run of letters is one upright name. Other braces are shown.
"""

import re
import unicodedata

from markupsafe import Markup, escape

_ACCENTS = "\u0300-\u036f"
_TOKEN = re.compile(rf'"[^"]*"|[0-9]+(?:\.[0-9]+)?|[A-Za-z]+[0-9]*[{_ACCENTS}]*|\S[{_ACCENTS}]*')
_MARKS = {"\u0302": "^", "\u0303": "~", "\u0304": "¯", "\u0305": "¯", "\u0307": "˙"}
_OPENING, _CLOSING, _BARS = "([⟨⌊⌈{", ")]⟩⌋⌉}", "|‖"
_RELATIONS = "=≤≥<>≈←→⇔⇒≠∝"
_LIMITED = ("∑", "∏", "⋃", "⋂", "max", "min", "argmax", "argmin")  # their scripts go below and above
_SIGN = "−x"  # stands for a plus or minus that has nothing on its left
_TIGHT = 'stretchy="false" lspace="0" rspace="0"'
_THIN = '<mspace width="0.17em"></mspace>'


def _is_word(token: str) -> bool:
    return len(token) > 1 and token.isascii() and token.isalpha()


def _is_operand(token: str) -> bool:
    return token[:1].isalnum() or token[:1] in ("∞", "∂", "∇", "∅")


def _symbol(token: str) -> str:
    if token[0] == '"' and len(token) > 1:
        return f"<mtext>{escape(token[1:-1].strip())}</mtext>"
    letters = unicodedata.normalize("NFD", token)
    if letters[-1] in _MARKS:
        accent = f'<mo stretchy="false">{_MARKS[letters[-1]]}</mo>'
        return f'<mover accent="true">{_symbol(letters[:-1])}{accent}</mover>'
    if token[0].isdigit() or token in "½¼":
        return f"<mn>{token}</mn>"
    if _is_operand(token):
        return f"<mi>{token}</mi>"
    tight = f" {_TIGHT}" if token in f"{_OPENING}{_CLOSING}{_BARS}/′" else ""
    return f"<mo{tight}>{escape({'-': '−', '*': '∗'}.get(token, token))}</mo>"


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _TOKEN.findall(text)[::-1]

    def peek(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def take(self) -> str:
        if not self.tokens:
            raise ValueError(f"the equation ends too soon: {self.text}")
        return str(self.tokens.pop())

    def argument(self) -> str:
        if (token := self.take()) != "{":
            return _symbol(token)
        inside = self.row()
        self.take()
        return f"<mrow>{''.join(markup for _, markup in inside)}</mrow>"

    def term(self) -> str:
        token = self.take()
        if token == "frac":
            base = f"<mfrac>{self.argument()}{self.argument()}</mfrac>"
        elif token == "sqrt" and self.peek() == "{":
            base = f"<msqrt>{self.argument()}</msqrt>"
        else:
            base = _symbol(token)
        scripts = {}
        while self.peek() in ("_", "^"):
            mark = self.take()
            scripts[mark] = self.argument()
        if not scripts:
            return base
        limits = token in _LIMITED
        tags = ("munder", "mover", "munderover") if limits else ("msub", "msup", "msubsup")
        tag = tags[("_" in scripts) + 2 * ("^" in scripts) - 1]
        return f"<{tag}>{base}{scripts.get('_', '')}{scripts.get('^', '')}</{tag}>"

    def row(self) -> list[tuple[str, str]]:
        """Terms up to the brace that closes this group, each with its first token."""
        terms: list[tuple[str, str]] = []
        shown_braces, previous = 0, "("
        while (token := self.peek()) and (token != "}" or shown_braces):
            shown_braces += (token == "{") - (token == "}")
            markup = self.term()
            if token in "−-+±∓" and previous in f"{_OPENING}{_RELATIONS},":
                token, markup = _SIGN, markup.replace("<mo>", '<mo lspace="0" rspace="0">', 1)
            terms.append((token, _space(previous, token) + markup))
            previous = token
        return terms


def _space(before: str, after: str) -> str:
    """MathML spaces its operators, but not names and text."""
    if before in (*_OPENING, _SIGN) or after in f"{_CLOSING}," or after in "([":
        return ""
    if not all(_is_operand(token) or token[0] in f'"{_CLOSING}{_BARS}' for token in (before, after)):
        return ""
    return 2 * _THIN if '"' in (before[0], after[0]) else _THIN if _is_word(before) or _is_word(after) else ""


def equation(text: str) -> Markup:
    """One `<math>` element per stretch between commas, relations and sums, so that long equations wrap."""
    parser = _Parser(text)
    terms = parser.row()
    if parser.tokens:
        raise ValueError(f"a brace closes nothing: {text}")
    pieces, depth, previous = [""], 0, ""
    for token, markup in terms:
        listed = previous in (",", ";")
        if pieces[-1] and (listed or depth <= 0 and token in f"{_RELATIONS}+−"):
            pieces[-1] += '<mspace width="0.6em"></mspace>' if listed and depth <= 0 else ""
            pieces.append("")
            markup = markup.replace("<mo>", '<mo form="infix">', 1) if markup.startswith("<mo>") else markup
        pieces[-1] += markup
        depth += (token in _OPENING) - (token in _CLOSING)
        previous = token
    return Markup("<wbr>".join(f'<math displaystyle="true">{piece}</math>' for piece in pieces))
