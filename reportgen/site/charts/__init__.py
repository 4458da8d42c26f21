"""From stored tables to plots. Each module is one kind of chart, and has a function `plot`."""

from importlib import import_module
from typing import Any

from reportgen.site.plots import Plot


def chart(kind: str, *arguments: Any, **options: Any) -> Plot:
    plot: Plot = import_module(f"{__name__}.{kind}").plot(*arguments, **options)
    return plot
