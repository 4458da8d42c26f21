"""Worked examples, small enough to follow on paper. Each module lists its method pages in `PAGES`.

An example calls the code that its page shows and returns its steps. No result is typed in. The page's title
and the steps' sentences are in `templates/methods/SLUG.html`.
"""

from collections.abc import Callable
from typing import NamedTuple

from reportgen.results.stored import Step as Step


class Page(NamedTuple):
    slug: str
    position: int  # in reading order
    modules: list[str]  # whose source the page shows
    example: Callable[[], list[Step]]
