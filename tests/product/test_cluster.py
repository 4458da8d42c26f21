"""A real Dask cluster on loopback gives the bytes of a serial run, also when it loses a worker."""

import os
import signal
import sys
import threading
import time

import pytest
import small_study
from small_study import snapshot

from reportgen.core import cluster
from reportgen.core.errors import InputError
from reportgen.core.files import bundled
from reportgen.core.workers import Workers
from reportgen.network.simulate import simulate

distributed = pytest.importorskip("distributed")
LOOPBACK = {
    "threads_per_worker": 1,
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "silence_logs": 60,
}


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(n_workers=2, **LOOPBACK) as local,
        distributed.Client(local) as client,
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


def test_every_size_from_several_networks_on_a_pool_and_a_cluster(client, tmp_path, cli):
    """The networks are dense enough that their candidates make several tasks."""
    network = simulate(3, 4_000, noise=20).network
    paths = [tmp_path / "first.tsv", tmp_path / "second.tsv"]
    for number, path in enumerate(paths):
        rows = zip(network.edges.tolist(), (network.weights * 100**number).tolist())
        kept = (row for n, row in enumerate(rows) if n % 5 != number)
        path.write_text("".join(f"{network.proteins[i]}\t{network.proteins[j]}\t{w}\n" for (i, j), w in kept))
    words, before = ("rank", *paths, "--size", "any", "--top", 1_000), tasks_done(client)
    serial, pool = (cli(*words, "--jobs", jobs) for jobs in (1, 2))
    spread = cli(*words, "--scheduler", client.scheduler.address)
    assert serial.returncode == 0 and "weights_2" in serial.stdout
    assert serial.stdout == pool.stdout == spread.stdout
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


def run_on(address, function=abs):
    with Workers(scheduler=address) as workers:
        return list(workers.map(function, [1], ""))


def test_a_cluster_without_workers(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 1)
    with (
        distributed.LocalCluster(n_workers=0, **LOOPBACK) as local,
        pytest.raises(InputError, match="has no workers"),
    ):
        run_on(local.scheduler_address)


@pytest.mark.parametrize("lacking", ["scheduler", "worker"])
def test_a_cluster_without_reportgen(client, monkeypatch, lacking):
    """The module is hidden from the scheduler, which runs in this process, or from the workers."""
    if lacking == "scheduler":
        monkeypatch.setitem(sys.modules, "reportgen", None)
    else:
        client.run(exec, "import sys, reportgen; sys.hidden, sys.modules['reportgen'] = reportgen, None", {})
    try:
        with pytest.raises(InputError, match=f"{lacking} at .* does not have reportgen"):
            run_on(client.scheduler.address)
    finally:
        client.run(
            exec,
            "import sys\nif hasattr(sys, 'hidden'): sys.modules['reportgen'] = vars(sys).pop('hidden')",
            {},
        )


def test_a_cluster_with_other_code(client):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(InputError, match="another reportgen"):
        patch.setattr(cluster, "code_version", os.getpid)
        run_on(client.scheduler.address)


def test_a_task_that_kills_every_worker():
    with (
        distributed.LocalCluster(n_workers=1, scheduler_kwargs={"allowed_failures": 0}, **LOOPBACK) as local,
        pytest.raises(InputError, match="died"),
    ):
        run_on(local.scheduler_address, os._exit)
