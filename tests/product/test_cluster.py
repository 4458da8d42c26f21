"""A real Dask cluster on loopback gives the bytes of a serial run, also when it loses a worker."""

import os
import signal
import threading
import time

import pytest
import small_study
from small_study import snapshot

from reportgen.core.files import bundled

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with (
        distributed.LocalCluster(silence_logs=60, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_site_built_on_a_cluster(client, tmp_path, cli):
    spec, before = small_study.write(tmp_path), tasks_done(client)
    assert cli("build", spec, "--out", tmp_path / "serial", "--jobs", 1).returncode == 0
    assert (
        cli("build", spec, "--out", tmp_path / "spread", "--scheduler", client.scheduler.address).returncode
        == 0
    )
    assert snapshot(tmp_path / "serial") == snapshot(tmp_path / "spread")
    assert tasks_done(client) > before


def test_a_ranking_on_a_cluster(client, cli):
    words = ("rank", bundled("simulated_network.tsv"), "--known", bundled("simulated_complexes.tsv"))
    before, spread = tasks_done(client), cli(*words, "--scheduler", client.scheduler.address)
    assert (spread.returncode, spread.stdout) == (0, cli(*words, "--jobs", 1).stdout)
    assert tasks_done(client) > before


def test_a_worker_killed_midway_changes_nothing(client, tmp_path, cli):
    model = min(bundled("simulated_structures").iterdir())
    for number in range(200):
        (tmp_path / f"{number}-{model.name}").write_bytes(model.read_bytes())
    pids, killed, finished = client.run(os.getpid), [], threading.Event()

    def kill_a_busy_worker():
        while not killed and not finished.is_set():
            busy = [worker for worker, tasks in client.processing().items() if tasks]
            if busy:
                os.kill(pids[busy[0]], signal.SIGKILL)
                killed.append(busy[0])
            time.sleep(0.005)

    (killer := threading.Thread(target=kill_a_busy_worker)).start()
    spread = cli("classify", ".", "--no-cache", "--scheduler", client.scheduler.address, cwd=tmp_path)
    finished.set()
    killer.join()
    assert killed
    assert (spread.returncode, spread.stdout) == (0, cli("classify", ".", "--jobs", 1, cwd=tmp_path).stdout)
