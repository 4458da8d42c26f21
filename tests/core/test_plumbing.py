import csv
import io
import math
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reportgen.core import versioned
from reportgen.core.cache import DISK_BLOCK, SUBFOLDERS, Cache
from reportgen.core.errors import InputError
from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.results.records import Certificate

TEXT = st.text(alphabet="=+-@' \t\r\n\"a1é", max_size=5)


@given(st.lists(st.tuples(TEXT, st.none() | st.integers() | st.floats(), st.booleans()), min_size=1), TEXT)
def test_tables_come_back_from_tsv_and_hold_no_formula(rows, heading):
    table = Table.from_records({f"{heading}1": a, "number": b, "flag": c} for a, b, c in rows)
    assert repr(Table.from_tsv(table.to_tsv(), table.types())) == repr(table).replace("\\r", "\\n")
    for cells in csv.reader(io.StringIO(table.to_tsv(), newline=""), delimiter="\t"):
        assert not cells[0].lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))


@pytest.mark.parametrize("values", [[math.nan, 1.0], [1.0, math.nan]])
def test_a_fit_that_broke_down_is_the_worst_one(values):
    assert math.isnan(Certificate.of("svm", "gap", values, 2).worst)


def test_the_cache_is_keyed_by_content_and_options(tmp_path):
    cache = Cache(tmp_path)
    asked = [(b"a", "x"), (b"a", "y"), (b"b", "x"), (b"a", "x")]
    assert [cache.get(*key, lambda n=n: n) for n, key in enumerate(asked)] == [0, 1, 2, 0]


@pytest.mark.parametrize("damage", [lambda b: b[:-2], lambda b: b.replace(b"[125]", b"[126]"), lambda b: b""])
def test_a_damaged_cache_entry_is_recomputed(tmp_path, damage):
    Cache(tmp_path).get(b"a", "", lambda: [125])
    (entry,) = tmp_path.glob("*/*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert Cache(tmp_path).get(b"a", "", lambda: "again") == "again"
    assert Cache(tmp_path).get(b"a", "", lambda: "and again") == "again"


def test_the_cache_stays_within_its_limit_and_keeps_what_is_used(tmp_path):
    cache = Cache(tmp_path, limit=SUBFOLDERS * 3 * DISK_BLOCK)
    cache.get(b"often", "", lambda: "kept")
    (entry,) = tmp_path.glob("*/*")
    (entry.parent / "notes.txt").write_text("mine")
    for number in range(8 * SUBFOLDERS):
        cache.get(b"%d" % number, "", list)
        assert cache.get(b"often", "", list) == "kept"
    assert max(len(list(folder.glob("?" * 62))) for folder in tmp_path.iterdir()) == 3
    assert (entry.parent / "notes.txt").exists()


def test_an_unwritable_cache_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    assert Cache(tmp_path / "file").get(b"a", "", lambda: 3) == 3


def test_racing_processes_leave_whole_cache_entries(tmp_path):

    keys = [n for n in range(60) for _ in range(4)]
    with ProcessPoolExecutor(4, get_context("spawn")) as pool:
        racing = [pool.submit(Cache(tmp_path).get, bytes(n), "", partial(list, range(n, 9000))) for n in keys]
        assert [future.result()[0] for future in racing] == keys
    assert len(list(tmp_path.glob("*/*"))) == 60
    assert all(Cache(tmp_path).get(bytes(n), "", list) == list(range(n, 9000)) for n in range(60))


def test_every_executor_keeps_the_order():
    tasks = list(range(-50, 0))
    with ThreadPoolExecutor(3) as threads:
        for workers in (Workers(), Workers(2), Workers(executor=threads)):
            with workers:
                assert list(workers.map(abs, tasks, "")) == [-task for task in tasks]


SLOW_POOL = """
import os, sys, time
from reportgen.core.workers import Workers

def slow(task):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(600)

if __name__ == "__main__":
    try:
        with Workers(2) as workers:
            list(workers.map(slow, range(9), ""))
    except KeyboardInterrupt:
        sys.exit(130)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("send", ["kill", "killpg"])
def test_ctrl_c_ends_running_tasks(tmp_path, send):
    (tmp_path / "slow.py").write_text(SLOW_POOL)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job starts deaf to it
    with subprocess.Popen([sys.executable, tmp_path / "slow.py"], preexec_fn=listen, **options) as process:
        workers = [int(process.stdout.readline()) for _ in range(2)]
        getattr(os, send)(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[1] == b"" and process.returncode == 130
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)


def test_only_a_saved_model_may_be_replaced(tmp_path):
    (tmp_path / "catalogue.tsv").write_text("A B C")
    (tmp_path / "other.json").write_bytes(versioned.encode("results", {}))
    (tmp_path / "model.json").write_bytes(versioned.encode("a model", {}))
    for name in ("model.json", "new/model.json"):
        versioned.check_replaceable(tmp_path / name, "a model")
    for name in ("catalogue.tsv", "other.json", ".", "catalogue.tsv/model.json"):
        with pytest.raises(InputError):
            versioned.check_replaceable(tmp_path / name, "a model")


def test_pandas_takes_a_table_as_its_rows():
    pandas = pytest.importorskip("pandas")
    table = Table.from_columns({"protein": ["A", "B", "C"], "score": [1, 2, 3]})
    assert len(table) == 3
    assert pandas.DataFrame(table).to_dict("list") == {"protein": ["A", "B", "C"], "score": [1, 2, 3]}
