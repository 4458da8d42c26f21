"""`kind: interface-screen`: call every interface in a batch of structures, with a page for each."""

from reportgen.experiments.interface_screen.run import prepare
from reportgen.experiments.interface_screen.settings import Settings

__all__ = ["Settings", "prepare"]
