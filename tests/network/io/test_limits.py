"""Inputs past a limit are refused, and large ones read, within a cap on memory."""

import gzip
import os
import subprocess
import sys

import pytest
from study_forms import save

from reportgen.core.errors import InputError
from reportgen.core.tables import lines, reader
from reportgen.network.io import complexes, domains, names, networks
from reportgen.network.io.readers import read_complexes, read_domains, read_names, read_network

CAPPED = """
import resource, sys
from reportgen.core.errors import InputError
from reportgen.network.io.readers import read_network
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (120 << 20),) * 2)
try:
    print(read_network(sys.argv[1]))
except InputError as error:
    print(error)
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="caps the address space, as only Linux does")


def read_capped(path):
    return subprocess.run(
        [sys.executable, "-c", CAPPED, path], capture_output=True, text=True, check=True
    ).stdout


@on_linux
def test_a_million_rows_need_little_memory(tmp_path):
    block = "".join(f"9606.ENSP@ 9606.ENSP{j:011} {150 + j % 800}\n" for j in range(1000, 2000))
    rows = "".join(block.replace("@", f"{i:011}") for i in range(1000))
    path = save(tmp_path, f"protein1 protein2 combined_score\n{rows}")
    assert "2,000 proteins and 1,000,000 edges" in read_capped(path)


@on_linux
@pytest.mark.parametrize(
    ("block", "copies", "message"),
    [
        (b"YAL001C YBR123C 0.99\n" * 50_000, 1000, "200 times its size"),
        (b"A" * 1_000_000, 50, "line longer than the limit"),
    ],
    ids=["rows", "one line"],
)
def test_gzip_that_expands_without_end(tmp_path, block, copies, message):
    assert message in read_capped(save(tmp_path, gzip.compress(block) * copies))


@on_linux
def test_too_many_lines_or_bytes(tmp_path):
    path = save(tmp_path, b"A B\n" * (lines.MAX_LINES + 1))
    assert "limit of 25,000,000 lines" in read_capped(path)
    os.truncate(path, reader.MAX_BYTES + 1)
    assert "limit of 4,096 MiB" in read_capped(path)
    path.unlink()


@pytest.mark.parametrize(
    ("read", "module", "limit"),
    [
        (read_network, networks, "MAX_PROTEINS"),
        (read_complexes, complexes, "MAX_ENTRIES"),
        (read_domains, domains, "MAX_ENTRIES"),
        (read_names, names, "MAX_IDS"),
    ],
)
def test_too_many_entries(tmp_path, monkeypatch, read, module, limit):
    path = save(tmp_path, "".join(f"A{i}\tB{i}\n" for i in range(30)))
    assert read(path)
    monkeypatch.setattr(module, limit, 20)
    with pytest.raises(InputError, match="limit of 20 "):
        read(path)
