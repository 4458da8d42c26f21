"""One YAML spec in, an auditable research site on protein complexes out.

Names are imported on first use, so that the command line starts before numpy does.
"""

from importlib import import_module

__version__ = "2.0.0"

_HOMES = {
    "InputError": "core.errors",
    "build": "pipeline.building",
    "render": "pipeline.building",
    "verify": "pipeline.verification",
    "rank": "api.ranking",
    "classify": "api.structures",
    "energy": "api.structures",
    "hotspots": "api.hot_spots",
    "export": "api.export",
    "read_network": "network.io.readers",
    "read_complexes": "network.io.readers",
    "read_domains": "network.io.readers",
    "read_names": "network.io.readers",
    "read_structure": "structure.io.readers",
}
__all__ = [*_HOMES, "models"]


def __getattr__(name: str) -> object:
    if name == "models":
        return import_module("reportgen.models")
    if name in _HOMES:
        return getattr(import_module(f"reportgen.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'reportgen' has no attribute {name!r}")
