"""A real Dask scheduler and workers on loopback, with the stand-in models."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import stackroom
from stackroom.workers import connection, hosts
from stackroom.workers.addresses import Scheduler
from stackroom.workers.serve import home_folder
from tests.workers.tasks import crash, hang, treacherous_parse

_LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
_START_UP = """
import os, sys
def record(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        place = args[0] if event == "socket.getaddrinfo" else args[1][0]
        with open(os.environ["CONTACTED"], "a") as log:
            print(place, file=log)
sys.addaudithook(record)
if "-c" in sys.orig_argv:
    import stackroom.models.installed, tests.stand_ins
    stackroom.models.installed.InstalledModels = lambda settings: tests.stand_ins.StandIns()
"""


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.workers = []
        self._started = []
        # Workers have an installation of their own.
        shutil.copytree(Path(stackroom.__file__).parent, folder / "site/stackroom")
        hosts._running_program.cache_clear()
        hosts._running_program()
        (folder / "site/sitecustomize.py").write_text(_START_UP)
        self.environment = os.environ | {
            "PYTHONPATH": os.pathsep.join([str(folder / "site"), str(Path(__file__).parents[2])]),
            "CONTACTED": str(folder / "contacted"),
            "DASK_TEMPORARY_DIRECTORY": str(folder / "disk"),
        }
        self._about = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", self._about)

    @property
    def address(self):
        wait_until(lambda: self._about.exists() and self._about.read_text().strip().endswith("}"))
        return json.loads(self._about.read_text())["address"]

    def add_worker(self):
        self.workers.append(self._start("worker", self.address, "--nthreads", "1", "--no-nanny"))

    def staff(self, count):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) > count:
            self.workers[-1].kill()
            self.workers.pop().wait()
        while len(self.workers) < count:
            self.add_worker()
        with connection.connect(Scheduler(self.address, self.folder)) as client:
            wait_until(lambda: len(connection.list_workers(client)) == count)
        return self

    def leftovers(self):
        return list(self.folder.glob("disk/*/*/stackroom-*"))

    def close(self):
        for process in self._started:
            process.kill()
            process.wait()

    def _start(self, role, *args):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *args, *_LOCAL]
        self._started.append(subprocess.Popen(command, env=self.environment, cwd=self.folder))
        return self._started[-1]


def wait_until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("the condition never held")


def kill_worker_once(name):
    """From a task: kill the Dask worker whose child this is, unless that has been done."""
    try:
        Path(name).touch(exist_ok=False)
    except FileExistsError:
        return
    os.kill(os.getppid(), 9)
    hang()


def remote_parse(path, *rest):
    assert path.is_relative_to(home_folder()), "the worker was given the original"
    if path.read_bytes().startswith(b"kill"):
        kill_worker_once("killed-parsing")
    if path.read_bytes().startswith(b"hang"):
        hang()
    return treacherous_parse(path, *rest)


def look_around(library, unit):
    if unit == "kill":
        kill_worker_once("killed-unit")
    elif unit == "crash":
        crash()
    elif unit == "slip":
        raise KeyError(unit)
    elif unit == "hang":
        hang()
    modes = {path.stat().st_mode & 0o777 for path in library.path.rglob("*.sqlite")}
    modes |= {home_folder().stat().st_mode & 0o777}
    return library.path, modes, [hit.text for hit in library.search("ferry").hits]
