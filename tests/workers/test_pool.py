import subprocess
import sys
import time
from pathlib import Path

import pytest

from stackroom.workers.pool import LocalPool, WorkerLostError
from tests.workers import tasks


def test_results_and_errors_come_back_and_a_crash_costs_one_task():
    with LocalPool(1, silent_seconds=120) as pool:
        crashed, wrong = pool.submit(tasks.crash), pool.submit(int, "x")
        assert pool.submit(tasks.noisy_square, 7).result() == 49
        with pytest.raises(WorkerLostError, match="crashed"):
            crashed.result()
        with pytest.raises(ValueError, match="invalid literal"):
            wrong.result()


def test_silence_ends_a_task_but_slowness_does_not():
    with LocalPool(2, silent_seconds=5) as pool:
        hung, slow = pool.submit(tasks.hang), pool.submit(tasks.plod, 6)
        with pytest.raises(WorkerLostError, match="no progress for 5 seconds"):
            hung.result()
        assert slow.result() == "finished"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_worker_does_not_outlive_a_killed_parent(tmp_path):
    pid_file = tmp_path / "pid"
    script = (
        "from stackroom.workers.pool import LocalPool; from tests.workers.tasks import hang;"
        "import sys, os; sys.path.append(os.getcwd());"
        f"LocalPool(1, silent_seconds=600).submit(hang, {str(pid_file)!r}).result()"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        _wait_until(lambda: pid_file.exists() and pid_file.read_text())
        parent.kill()
    status = Path(f"/proc/{pid_file.read_text()}/status")
    _wait_until(lambda: not status.exists() or "zombie" in status.read_text())


def _wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("the condition never held")
