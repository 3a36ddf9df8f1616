import os
import signal
import time
from pathlib import Path

from stackroom.ingest.parse import parse
from stackroom.workers.serve import heartbeat


def noisy_square(number):
    os.write(1, b"chatter from a native library\n")
    return number * number


def crash():
    os.kill(os.getpid(), signal.SIGSEGV)


def hang(pid_file=None):
    if pid_file:
        Path(pid_file).write_text(str(os.getpid()))
    time.sleep(600)


def plod(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        heartbeat()
        time.sleep(0.05)
    return "finished"


def treacherous_parse(path, *rest):
    """The real parser, but for files that ask it to crash."""
    if path.read_bytes().startswith(b"crash"):
        crash()
    return parse(path, *rest)
