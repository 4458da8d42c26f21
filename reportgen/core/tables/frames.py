"""Data frames as inputs. Each is saved as a file, so that it is read and checked as any table is."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


@contextmanager
def frames_as_files(options: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The options, with a temporary file in place of each pandas frame, alone or in a list."""
    with ExitStack() as folders:

        def saved(value: Any, name: str) -> Any:
            if isinstance(value, list):
                return [saved(item, f"{name}_{n}") for n, item in enumerate(value, 1)]
            if not hasattr(value, "to_csv"):
                return value
            path = Path(folders.enter_context(TemporaryDirectory()), name)
            value.to_csv(path, sep="\t", index=any(value.index.names) or value.index.dtype.kind != "i")
            return path

        yield {name: saved(value, name) for name, value in options.items()}
