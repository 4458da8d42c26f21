"""`kind: interface-screen`."""

from reportgen.experiments.interface_screen.run import Settings, prepare

__all__ = ["Settings", "prepare"]
