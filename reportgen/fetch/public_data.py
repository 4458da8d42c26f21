"""The public data behind the shipped specs: where each pinned copy is, and how it becomes an input."""

import gzip
import hashlib
import io
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
from xml.etree import ElementTree

from reportgen.core.files import write_atomic
from reportgen.core.progress import note
from reportgen.fetch.download import Damaged, Missing, download

GITHUB = "https://raw.githubusercontent.com"
RCSB = "https://files.rcsb.org"


class Pinned(NamedTuple):
    repository: str
    commit: str
    path: str
    sha256: str

    def check(self, content: bytes) -> None:
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise Damaged("its SHA-256 is not that of the pinned copy")


def _check_gzip(content: bytes) -> None:
    """Reading to the end tests the length and the checksum that gzip keeps there."""
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            size = stream.seek(0, io.SEEK_END)
    except (EOFError, OSError, zlib.error):
        size = 0
    if not size:
        raise Damaged("the answer is not a whole gzipped structure")


def _gzipped(rows: Sequence[Sequence[str]]) -> bytes:
    return gzip.compress("".join("\t".join(row) + "\n" for row in rows).encode(), mtime=0)


def _wiphi(graph: bytes, mapping: bytes) -> bytes:
    """From METIS form: after a header, line i has pairs of a neighbour's number and the weight times 100."""
    names = mapping.decode().split()
    rows = [("protein_a", "protein_b", "weight")]
    for i, line in enumerate(graph.decode().splitlines()[1:], 1):
        numbers = list(map(int, line.split()))
        pairs = zip(numbers[::2], numbers[1::2])
        rows += [(names[i - 1], names[j - 1], f"{weight / 100:.2f}") for j, weight in pairs if i < j]
    return _gzipped(rows)


def _pfam(workbook: bytes) -> bytes:
    """The rows of SGD's domain workbook whose method (column C) is Pfam."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        strings = [
            "".join(item.itertext())
            for item in ElementTree.parse(archive.open("xl/sharedStrings.xml")).getroot()
        ]
        rows = [["orf", "pfam", "start", "end", "evalue", "description"]]
        for _, element in ElementTree.iterparse(archive.open("xl/worksheets/sheet1.xml")):
            if element.tag.endswith("}row"):
                cells = {}
                for cell in element:
                    value = "".join(cell.itertext())
                    cells[cell.attrib["r"][0]] = strings[int(value)] if cell.get("t") == "s" else value
                if cells.get("C") == "Pfam":
                    rows.append([cells.get(column, "") for column in "BDGHFE"])
                element.clear()
    return _gzipped(rows)


_RMCL = ("kevsestrella/rmcl", "2e120cedcc2a682a5a099274831d37128c0b7ec0")
# Each input, the function that makes it, and the pinned copies that the function takes.
FILES: dict[str, tuple[Callable[..., bytes], list[Pinned]]] = {
    "yeast/wiphi.tsv.gz": (
        _wiphi,
        [
            Pinned(
                *_RMCL,
                "3.package/graphs/WIPHI_graph",
                "7c4855d206fab3aaafa4238a1ffc5b8f934e62c556ef19b5ab6603720cfaada1",
            ),
            Pinned(
                *_RMCL,
                "3.package/realGraphNodeName/WIPHI_graph_mapping",
                "65c3b4bd7316c082077970cf1eb2bcebd86f96078e92a2e90f4fd10b3ec36839",
            ),
        ],
    ),
    "yeast/CYC2008_complex.tab": (
        bytes,
        [
            Pinned(
                "benjamin-elusers/yeastomics",
                "a1af301ea1de4a4d61c44e0e321e7ee099f273cb",
                "released-dataset/original_data/CYC2008_complex.tab",
                "e8a48cd9e3fdb8abf7b47df996b037ac250b3bf8fab16f1b187b8697f7332f9a",
            )
        ],
    ),
    "yeast/pfam.tsv.gz": (
        _pfam,
        [
            Pinned(
                "SysBioChalmers/proYeast8-GEM",
                "d884ce835f659ca35d24fa7061f1c33987843e4f",
                "PDB quality QC& QA/data/yeast_domain_SGD.xlsx",
                "97950811e4dfaefa2e2ef53cb7ec1ab4322d42589a1d8d45b89189fc346ad77b",
            )
        ],
    ),
    "yeast/SGD_features.tab": (
        bytes,
        [
            Pinned(
                "hyginn/ABC-units",
                "5efdc7cdbf2563c89fd91c344634eefbe7cae14d",
                "data/SGD_features.tab",
                "2c1436cafeee2466f044d045e76a1661c800cfe135195c0639288e8165f40fa7",
            )
        ],
    ),
}


def fetch_yeast(data: Path, mirror: str | None, timeout: float) -> None:
    """Write the inputs of `specs/papers.yaml` under `data`. A file that is there already is kept."""
    for number, (name, (convert, copies)) in enumerate(FILES.items(), 1):
        if _wanted(data / name, number, len(FILES)):
            urls = [
                f"{mirror or GITHUB}/{copy.repository}/{copy.commit}/{quote(copy.path)}" for copy in copies
            ]
            originals = [download(url, timeout, copy.check) for url, copy in zip(urls, copies)]
            write_atomic(data / name, convert(*originals))


def fetch_entries(ids: Sequence[str], data: Path, mirror: str | None, timeout: float) -> list[str]:
    """Write PDB entries as `structures/ID.cif.gz` under `data`, and return the ids that the server lacks."""
    missing = []
    for number, entry in enumerate(ids, 1):
        url = f"{mirror or RCSB}/download/{quote(entry, safe='')}.cif.gz"
        target = data / "structures" / url.rpartition("/")[2]
        if _wanted(target, number, len(ids)):
            try:
                content = download(url, timeout, _check_gzip)
            except Missing as error:
                note(f"  {error}")
                missing.append(entry)
                continue
            write_atomic(target, content)
    return missing


def _wanted(target: Path, number: int, total: int) -> bool:
    absent = not target.exists()
    note(f"[{number}/{total}] {target}{'' if absent else ' is there already'}")
    return absent
