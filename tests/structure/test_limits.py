"""Input past a limit is refused by name, within a cap on memory and processor time."""

import gzip
import re
import sys

import numpy as np
import pytest
from peptides import chain, changed, cif, cif_assembly, dimer, lines, pdb

from reportgen.structure.io.readers import MAX_BYTES
from reportgen.structure.limits import MAX_ATOMS
from reportgen.structure.simulate import biomt, peptide

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on address space")
A = chain(dimer(), "A")
STAY = (np.eye(3), [0, 0, 0])


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def repeated(start, piece, size):
    """About `size` bytes, gzipped. Some are stored as they are, so that the ratio alone refuses nothing."""
    block = piece * (2**20 // len(piece) + 1)
    members = gzip.compress(block.encode()) + gzip.compress(
        block[: len(piece) * (2**13 // len(piece))].encode(), 0
    )
    return gzip.compress(start.encode()) + members * (size // len(block) + 1)


def long_chains():
    glycine = peptide("G", "A")
    return pdb([a._replace(chain=name, number=k) for name in "AB" for k in range(7200) for a in glycine[:2]])


TOO_MUCH = {
    "bytes": (lambda: repeated("", " ", MAX_BYTES), "limit of 256 MiB"),
    "lines": (lambda: repeated(lines(A), "\n", MAX_BYTES // 16), "limit of .* lines"),
    "atoms": (lambda: repeated("", lines(A[:1]), 80 * MAX_ATOMS), "limit of 1,500,000 atoms"),
    "values": (lambda: repeated(cif(A), "1 ", MAX_BYTES // 2), "limit of 1,500,000 atoms"),
    "comments": (lambda: repeated(cif(A), "#\n", MAX_BYTES // 16), "limit of .* comments"),
    "copies": (
        lambda: cif(dimer(), header=cif_assembly([STAY] * 40, "(1-40)" * 3, "LA,LB")),
        "limit of 100,000 chains",
    ),
    "nearby copies": (
        lambda: pdb(A, biomt([(np.eye(3), [k / 1000, 0, 0]) for k in range(9000)])),
        "limit of 2,000,000 pairs",
    ),
    "operators": (
        lambda: cif(A, header=cif_assembly([STAY] * 60, "(1-60)" * 9)),
        "limit of 100,000 operators",
    ),
    "a range": (lambda: cif(A, header=cif_assembly([STAY], "1-999999999")), "limit of 100,000 operators"),
    "chains": (lambda: (lines(changed(A[:4], {}, chain="")) + "TER\n") * 10_001, "limit of 10,000 chains"),
    "residue pairs": (long_chains, "limit of 50,000,000 pairs"),
    "heaped atoms": (
        lambda: pdb([a._replace(number=k // 8, chain="AB"[k // 8000]) for k, a in enumerate(A[:8] * 2000)]),
        "on top",
    ),
    "heaped chains": (lambda: "TER\n".join([lines(A)] * 900), "on top"),
}


@pytest.mark.parametrize("what", TOO_MUCH)
def test_too_much_is_refused(cli, tmp_path, what):
    make, message = TOO_MUCH[what]
    content = make()
    (tmp_path / "big.pdb").write_bytes(content if isinstance(content, bytes) else content.encode())
    done = cli("energy", tmp_path / "big.pdb", "--assembly", 1, preexec_fn=capped)
    assert done.returncode == 2 and re.search(f"big.pdb.*{message}", done.stderr), done.stderr
