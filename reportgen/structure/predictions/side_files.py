"""The files of scores beside a model, as named values. Nothing is unpickled, and nothing unpacked to disk."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.files import MIB
from reportgen.structure.io.archives import read_content
from reportgen.structure.predictions.layouts import Model

MAX_BYTES = 512 * MIB  # decompressed; AlphaFold 3 writes about 250 for its largest input
MAX_SUMMARY_BYTES = 16 * MIB  # of a file that holds no PAE
REMEDY = "Put the predictor's own file there, or remove it"
Document = dict[str, Any]


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Any trouble inside is that of the side file `name`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"side file {name}: {error.cause}", error.remedy or REMEDY) from error
    except json.JSONDecodeError as error:
        raise InputError(f"side file {name}: cut short or damaged, so not valid JSON", REMEDY) from error
    except Exception as error:  # zipfile and numpy answer damage with a dozen kinds of error
        raise InputError(f"side file {name}: damaged, or not laid out as expected", REMEDY) from error


def read(model: Model, name: str) -> bytes:
    holds_pae = any(side.name == name and side.role == "pae" for side in model.side_files)
    with blaming(name):
        return read_content(Path(model.folder, name), MAX_BYTES if holds_pae else MAX_SUMMARY_BYTES)


def read_all(model: Model) -> dict[str, bytes]:
    """Those that are present, by name."""
    names = dict.fromkeys(side.name for side in model.side_files if side.present)
    return {name: read(model, name) for name in names}


def parse(name: str, content: bytes) -> Document:
    """A JSON object, the arrays of an `.npz`, or the one array of an `.npy`, which is a PAE."""
    if ".json" in Path(name).suffixes[-2:]:
        # A matrix repeats a few hundred values, and sharing them takes a quarter of the memory.
        document = json.loads(_without_contact_probabilities(content), parse_float=lru_cache(1 << 13)(float))
        return dict(document[0] if isinstance(document, list) else document)
    loaded = np.load(io.BytesIO(content), allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return {"pae": loaded}
    if sum(member.file_size for member in loaded.zip.infolist()) > MAX_BYTES:
        raise InputError(f"its arrays are larger than the limit of {MAX_BYTES // MIB} MiB")
    return dict(loaded)


def _without_contact_probabilities(content: bytes) -> bytes:
    """Half of AlphaFold 3's file is a matrix that is never used. It ends where the next key begins."""
    key = b'"contact_probs"'
    start = content.find(key)
    end = content.find(b'"', start + len(key))
    return content[:start] + content[end:] if 0 <= start < end else content
