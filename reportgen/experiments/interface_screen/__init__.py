"""`kind: interface-screen`: call every interface in a batch of structures, with a page for each."""

from reportgen.experiments.interface_screen.pages import item_tables
from reportgen.experiments.interface_screen.run import prepare, screening
from reportgen.experiments.interface_screen.settings import Settings

__all__ = ["Settings", "item_tables", "prepare", "screening"]
