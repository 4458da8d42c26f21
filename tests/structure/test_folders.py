"""Everything in a folder that may hold a structure is read, or else named."""

import bz2
import gzip
import lzma
import zipfile

import pytest
from peptides import dimer, pdb

from reportgen import InputError, read_structure
from reportgen.structure.io.archives import names_in, read_content
from reportgen.structure.io.folders import list_structures

TEXT = pdb(dimer()).encode()


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.pdb").write_bytes(TEXT)
    return tmp_path / "in"


def test_compressed_files_zips_and_linked_folders_are_read(folder):
    for suffix, module in {"gz": gzip, "xz": lzma, "bz2": bz2}.items():
        (folder / f"b.pdb.{suffix}").write_bytes(module.compress(TEXT))
    members = {
        "./x/c.cif.gz": gzip.compress(TEXT),
        "x\\d.pdb": TEXT,
        "x/d.json": "{}",
        "__MACOSX/x/d.pdb": "",
    }
    zipped(folder / "job.zip", members)
    (folder.parent / "elsewhere").mkdir()
    (folder.parent / "elsewhere/e.pdb").write_bytes(TEXT)
    (folder / "link").symlink_to("../elsewhere")
    files, unread = list_structures(["in"])
    names = [
        "a.pdb",
        "b.pdb.bz2",
        "b.pdb.gz",
        "b.pdb.xz",
        "job.zip/x/c.cif.gz",
        "job.zip/x/d.pdb",
        "link/e.pdb",
    ]
    assert files == [f"in/{name}" for name in names] and not unread
    assert all(len(read_structure(file)) == len(dimer()) for file in files)
    assert names_in("in/job.zip/x") == ["c.cif.gz", "d.json", "d.pdb"]


def test_a_zips_index_is_read_once_until_it_changes(folder, monkeypatch):
    zipped(folder / "jobs.zip", {f"{k}/model.pdb": b"old" for k in range(20)})
    opened = []
    with monkeypatch.context() as patch:
        patch.setattr(
            zipfile, "ZipFile", lambda path, real=zipfile.ZipFile: opened.append(path) or real(path)
        )
        assert [read_content(file, 9) for file in list_structures(["in/jobs.zip"]).files] == [b"old"] * 20
    assert len(opened) == 1
    zipped(folder / "jobs.zip", {"0/model.pdb": b"new"})
    assert read_content("in/jobs.zip/0/model.pdb", 9) == b"new"


def test_what_is_not_read_is_named(folder):
    others = ["a.bcif.gz", "a.gro", "a.pdb.zst", "a.pqr", "b.tar.gz"]
    for name in [*others, "notes.txt", "._a.pdb"]:
        (folder / name).touch()
    zipped(folder / "z.zip", {"inner.zip": ""})
    assert list_structures(["in"]) == (["in/a.pdb"], [f"in/{name}" for name in [*others, "z.zip/inner.zip"]])
    (folder / "a.pdb").unlink()
    with pytest.raises(InputError, match="Unpack files such as a.bcif.gz"):
        list_structures(["in"])


def test_a_file_that_is_reached_twice_counts_once(folder):
    (folder.parent / "outside.pdb").write_bytes(TEXT)
    for name, target in {"self": ".", "up": "..", "b.pdb": "a.pdb"}.items():
        (folder / name).symlink_to(target)
    assert list_structures(["./in/a.pdb", "in", str(folder)]).files == ["./in/a.pdb"]


@pytest.mark.parametrize(
    "name, content",
    [("b.zip", b"PK"), ("b.pdb.xz", lzma.compress(TEXT)[:99]), ("b.pdb.bz2", b"BZh9x")],
    ids=range(3),
)
def test_a_damaged_archive_is_listed_and_then_refused(folder, name, content):
    (folder / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*truncated or damaged"):
        read_structure(list_structures(["in"]).files[1])


def test_nothing_is_unpacked_past_the_limit(folder):
    large = bytes(2**20 + 1)
    zipped(folder / "b.zip", {"b.pdb": large, "c.pdb.gz": gzip.compress(large)})
    (folder / "b.pdb.xz").write_bytes(lzma.compress(large))
    for path in ("b.zip/b.pdb", "b.zip/c.pdb.gz", "b.pdb.xz"):
        with pytest.raises(InputError, match="limit of 1 MiB"):
            read_content(folder / path, 2**20)


def test_the_advice_on_a_whole_zip_works(folder):
    zipped(folder / "job.zip", {"model.cif": TEXT})
    with pytest.raises(InputError, match="job.zip/model.cif"):
        read_structure(folder / "job.zip")
    assert read_structure(folder / "job.zip/model.cif").chains == ("A", "B")
