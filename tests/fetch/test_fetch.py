import gzip
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest
from conftest import ROOT
from small_study import snapshot

from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.workers import Workers
from reportgen.experiments import Context
from reportgen.fetch import download, public_data
from reportgen.pipeline import building

ENTRY = gzip.compress(b"data_1ABC\n")


class Handler(BaseHTTPRequestHandler):
    """Serves `server.files`, after acting out each of `server.faults` in turn."""

    def do_GET(self):
        self.server.asked.append(unquote(self.path))
        fault = self.server.faults.pop(0) if self.server.faults else None
        body = self.server.files.get(unquote(self.path))
        if fault == "silent":
            self.server.finished.wait(5)
        elif fault and fault.startswith("wait "):
            self.send_response(429)
            self.send_header("Retry-After", fault.removeprefix("wait "))
            self.end_headers()
        elif fault == "cut, no length":
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body[:-3])
        elif fault == "busy" or body is None:
            self.send_error(503 if fault else 404)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:-3] if fault == "cut" else body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "FIRST_PAUSE", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.asked = {"/download/1abc.cif.gz": ENTRY}, [], []
        server.finished, server.url = threading.Event(), f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


@pytest.mark.parametrize("fault", ["busy", "cut", "cut, no length", "silent"])
def test_a_passing_fault_is_retried_and_a_lasting_one_writes_nothing(server, tmp_path, fault):
    server.faults = [fault] * download.ATTEMPTS
    with pytest.raises(InputError, match="failed 3 times"):
        public_data.fetch_entries(["1abc"], tmp_path, server.url, 0.5)
    assert snapshot(tmp_path) == {}
    server.faults = [fault]
    assert public_data.fetch_entries(["1abc"], tmp_path, server.url, 0.5) == []
    assert snapshot(tmp_path) == {"structures/1abc.cif.gz": ENTRY}


def test_a_server_that_asks_for_a_wait_gets_it(server, tmp_path, monkeypatch):
    waited = []
    monkeypatch.setattr(download.time, "sleep", waited.append)
    server.faults = ["wait 7"] * download.ATTEMPTS + [f"wait {formatdate(time.time() + 60, usegmt=True)}"]
    assert public_data.fetch_entries(["1abc"], tmp_path, server.url, 5) == []
    assert waited == [7] * download.ATTEMPTS + [pytest.approx(60, abs=15)]
    server.faults = ["wait 86400"]
    with pytest.raises(InputError, match="again later"):
        public_data.fetch_entries(["1abc"], tmp_path / "more", server.url, 5)


def test_a_wrong_checksum_is_refused(server, tmp_path, cli):
    copy = public_data.FILES["yeast/wiphi.tsv.gz"][1][0]
    server.files[f"/{copy.repository}/{copy.commit}/{copy.path}"] = b"something else"
    done = cli("fetch", "--data", tmp_path, "--mirror", server.url)
    assert done.returncode == 2 and "SHA-256" in done.stderr
    assert snapshot(tmp_path) == {}


def test_a_label_tables_entries_are_fetched_once_and_missing_ones_named(server, tmp_path, cli):
    (tmp_path / "labels.tsv").write_text("pdb_id\tchains\tlabel\n9zzz\tA:B\tobligate\n1ABC\tA:B\ttransient\n")
    for _ in range(2):
        done = cli("fetch", "--labels", "labels.tsv", "--mirror", server.url, cwd=tmp_path)
        assert done.returncode == 1 and "Not found: 9zzz" in done.stderr
    assert snapshot(tmp_path / "inputs") == {"structures/1abc.cif.gz": ENTRY}
    assert server.asked.count("/download/1abc.cif.gz") == 1


def test_a_label_table_that_names_no_entry_is_refused_and_the_remedy_works(server, tmp_path, cli):
    for heading, status, said in [("structure", 2, "`pdb_id`"), ("pdb_id", 0, "Done")]:
        (tmp_path / "labels.tsv").write_text(f"{heading}\tchains\tlabel\n1ABC\tA:B\ttransient\n")
        done = cli("fetch", "--labels", "labels.tsv", "--mirror", server.url, cwd=tmp_path)
        assert done.returncode == status and said in done.stderr
    assert snapshot(tmp_path / "inputs") == {"structures/1abc.cif.gz": ENTRY}


def test_fetched_copies_are_the_inputs_of_the_papers_spec(server, shared, tmp_path, cli):
    for _, copies in public_data.FILES.values():
        for copy in copies:
            (original,) = (shared / "data/yeast").rglob(copy.path.rpartition("/")[2])
            server.files[f"/{copy.repository}/{copy.commit}/{copy.path}"] = original.read_bytes()
    assert cli("fetch", "--data", tmp_path, "--mirror", server.url).returncode == 0
    spec, context = ROOT / "specs/papers.yaml", Context(Workers(), Cache())
    fetched, given = (
        [job.inputs for job in building.prepare(building.load_spec(spec, data), spec, context)]
        for data in (tmp_path, shared / "data")
    )
    assert fetched == given
