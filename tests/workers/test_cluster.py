import json
import os
import random
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from stackroom import InputError, Library, StackroomError, run_batch, run_grid
from stackroom.batch.dispatch import Failed, run_units
from stackroom.workers import connection, hosts
from stackroom.workers.addresses import Scheduler
from stackroom.workers.payloads import CHUNK_BYTES
from tests.files import archive, ledger, pdf
from tests.workers.loopback import Cluster, look_around, remote_parse, wait_until

dask = pytest.importorskip("dask", reason="needs the cluster extra")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends SIGKILL")

FILES = {
    f"log-{n}.txt": f"The ferry carries {n + 20} cars on route {n}.\n\n" + f"Tide {n} rose. " * 300
    for n in range(6)
}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        yield started
        assert set((started.folder / "contacted").read_text().split()) == {"127.0.0.1"}
    finally:
        started.close()


def contents(library):
    found = [library.search("ferry tide", mode=mode, k=999).hits for mode in ("lexical", "dense")]
    return ledger(library), [
        sorted((hit.source.doc, hit.source.span, hit.text, hit.score) for hit in hits)
        for hits in found
    ]


def test_ingest_equals_a_local_one_though_a_worker_is_killed(
    cluster, stocked, folder, models, tmp_path, monkeypatch
):
    monkeypatch.setattr("stackroom.ingest.embedding._STEP", 4)
    monkeypatch.setattr("stackroom.ingest.embedding._BATCH", 10)
    large = random.Random(0).randbytes(CHUNK_BYTES + 5)
    box = archive({"a.pdf": pdf("The ferry sails at dawn."), "large.bin": large})
    local = stocked(FILES | {"box.zip": box, "log-3a.txt": "kill the ferry's engine"})
    models.embedder.embedded.clear()
    monkeypatch.setattr("stackroom.ingest.intake.parse", remote_parse)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))  # No document may go there.
    remote = Library(tmp_path / "remote")
    result = remote.ingest(folder, scheduler=cluster.staff(2).address)
    assert sorted(worker.poll() or 0 for worker in cluster.workers) == [-9, 0]
    assert result.embedded > 20
    assert not models.embedder.embedded
    assert result.documents == local.status().documents
    assert contents(remote) == contents(local)
    wait_until(lambda: not cluster.leftovers())


def test_a_parser_that_crashes_or_hangs_costs_only_its_document(cluster, stocked, monkeypatch):
    monkeypatch.setattr("stackroom.ingest.intake.parse", remote_parse)
    monkeypatch.setattr("stackroom.core.limits.MAX_SILENT_SECONDS", 8)
    monkeypatch.setattr("stackroom.workers.cluster._MOST_CRASHES", 1)
    files = {"a.txt": "crash", "b.txt": "hang", "c.txt": "The ferry sails."}
    library = stocked(files, scheduler=cluster.staff(2).address, vectors=False)
    crashed, hung, read = library.status().documents
    assert "crashed" in crashed.reason
    assert "no progress" in hung.reason
    assert read.state == "read"
    assert [worker.poll() for worker in cluster.workers] == [None, None]


def test_a_batch_equals_a_local_one(cluster, stocked, tmp_path):
    library = stocked(FILES)

    def reports(name, **options):
        jobs = run_batch(library, ["ferry cars"], tmp_path / name, per="document", **options).jobs
        assert {job.state for job in jobs} == {"written"}
        return [json.loads(Path(job.files[1]).read_text()) | {"usage": None} for job in jobs]

    assert reports("remote", scheduler=cluster.staff(2).address) == reports("local")


def test_a_grid_equals_a_local_one(cluster, stocked):
    library, questions = stocked(FILES), ["What does the ferry carry?", "Who owns the ferry?"]
    remote = run_grid(library, questions, scheduler=cluster.staff(1).address)
    assert remote.computed > 1 and remote.rows == run_grid(library, questions).rows
    assert {cell.status for row in remote.rows for cell in row.cells} == {"not_found"}


def test_a_worker_that_differs_is_refused(cluster, stocked, folder, models, monkeypatch):
    library, address = stocked(FILES), cluster.staff(1).address
    models.embedder.identity = "other@2"
    with pytest.raises(StackroomError, match=r"worker tcp.* embedder model is hash@1.*other@2"):
        library.ingest(folder, scheduler=address)
    assert library.status().models["embedder"] == "hash@1"
    with pytest.raises(StackroomError, match="embedder model is hash@1"):
        list(run_units(library, look_around, ["a"], scheduler=address))
    monkeypatch.setattr(hosts, "_running_program", lambda: {"Stackroom": "9.9"})
    with pytest.raises(StackroomError, match=r"its Stackroom is .* 9\.9"):
        library.ingest(folder, scheduler=address)


def test_a_worker_that_joins_gets_the_same_private_snapshot(cluster, stocked):
    library = stocked(FILES)
    expected = [hit.text for hit in library.search("ferry").hits]
    units = ["first", "kill", "slip", "crash", "last"]
    running = run_units(library, look_around, units, scheduler=cluster.staff(1).address)
    results = dict([next(running)])
    stocked({"later.txt": "A new ferry."})
    cluster.workers[0].wait(120)
    cluster.add_worker()
    results |= running
    assert results.pop("slip") == Failed("KeyError: 'slip'")
    assert "crashed" in results.pop("crash").reason
    assert len({path for path, _, _ in results.values()} - {library.path}) == 2
    assert [found[1:] for found in results.values()] == [({0o400, 0o700}, expected)] * 3
    wait_until(lambda: not cluster.leftovers())


def test_a_paused_worker_leaves_the_work_to_the_other(cluster, stocked):
    def pause(dask_worker):
        from distributed.core import Status

        dask_worker.memory_manager.memory_pause_fraction = False  # Or it would resume at once.
        dask_worker.status = Status.paused

    address = cluster.staff(2).address
    with connection.connect(Scheduler(address, cluster.folder)) as client:
        paused = min(connection.list_workers(client))
        client.run(pause, workers=[paused])
        wait_until(lambda: paused not in connection.list_workers(client))
    library = stocked(FILES, scheduler=address, vectors=False)
    assert {line.state for line in ledger(library).values()} == {"read"}
    cluster.staff(0)


def test_a_worker_on_another_machine_is_not_sent_plain_text(cluster, stocked, monkeypatch):
    address = cluster.address
    monkeypatch.setattr("stackroom.workers.cluster.Host", pytest.fail)
    monkeypatch.setattr(
        "stackroom.workers.cluster.list_workers", lambda _: {"tcp://far.invalid:1": 1}
    )
    with pytest.raises(InputError, match=r"far\.invalid.*--allow-unencrypted"):
        stocked(FILES, scheduler=address)


@pytest.mark.parametrize(
    "address", ["tcp://far.invalid:8786", "far.invalid:8786", "[2001:db8::1]:1"]
)
def test_plain_tcp_to_another_machine_needs_permission(
    stocked, cli, tmp_path, monkeypatch, address
):
    stocked(FILES)
    monkeypatch.setitem(sys.modules, "distributed", None)  # So that nothing can connect.
    (lines := tmp_path / "lines.txt").write_text("What does the ferry carry?")
    for typed in (
        ["ingest"],
        ["batch", lines, "-o", tmp_path],
        ["grid", lines, "-o", tmp_path / "g.csv"],
    ):
        assert "--allow-unencrypted" in cli(*typed, "--scheduler", address).stderr
        assert ".[cluster]" in cli(*typed, "--scheduler", address, "--allow-unencrypted").stderr


_DRIVER = """
import sys, stackroom
from stackroom.batch.dispatch import run_units
from tests.workers.loopback import look_around
library = stackroom.Library(sys.argv[1])
for unit, _ in run_units(library, look_around, ["first", "hang"], scheduler=sys.argv[2]):
    print(unit, flush=True)
"""


def test_a_killed_driver_leaves_nothing_on_the_workers(cluster, stocked):
    command = [sys.executable, "-c", _DRIVER, stocked(FILES).path, cluster.staff(1).address]
    with subprocess.Popen(command, env=cluster.environment, stdout=subprocess.PIPE) as driver:
        first, held = driver.stdout.readline(), cluster.leftovers()
        driver.kill()
    assert first == b"first\n"
    assert held
    wait_until(lambda: not cluster.leftovers())


def test_no_workers_and_a_lost_scheduler_are_errors(cluster, stocked, monkeypatch):
    library = stocked(FILES)
    with monkeypatch.context() as patch:
        patch.setattr("stackroom.workers.cluster._PATIENCE_SECONDS", 0.5)
        with pytest.raises(StackroomError, match="no workers"):
            library.ingest(scheduler=cluster.staff(0).address)
    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 3)
    running = run_units(library, look_around, ["a", "hang"], scheduler=cluster.staff(1).address)
    next(running)
    cluster.scheduler.kill()
    with pytest.raises(StackroomError, match="scheduler was lost"):
        next(running)
    wait_until(lambda: not cluster.leftovers())


def test_a_scheduler_that_cannot_be_used_is_explained(stocked, cli, monkeypatch):
    stocked(FILES)
    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 0.5)

    def refusal(address):
        result = cli("ingest", "--scheduler", address)
        assert result.exit_code == 1
        return result.stderr

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert "Cannot reach" in refusal(address)
        deaf.listen()
        assert "does not answer" in refusal(address)
        assert "needs a certificate" in refusal(f"tls://{address}")
        assert "not a scheduler's address" in refusal(f"http://{address}")
        with dask.config.set({"distributed.comm.require-encryption": True}):
            assert "require encryption" in refusal(address)
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert ".[cluster]" in refusal(address)
