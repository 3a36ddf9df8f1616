"""Stopping and pausing, and the chat model's lock under a pause."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import pytest

from stackroom import Control
from stackroom.core.control import checkpoint
from stackroom.models.runtimes.gguf.model_lock import ModelLock

PATIENCE = 60


def test_a_stop_is_raised_once_and_only_in_the_block():
    control = Control()
    control.stop()
    checkpoint()
    with control:
        with pytest.raises(KeyboardInterrupt):
            checkpoint()
        checkpoint()
        control.stop()
    with control:
        checkpoint()


def test_paused_work_gives_up_the_model_and_then_starts_its_call_again():
    control, lock, log = Control(), ModelLock(), []
    has_model, is_paused = threading.Event(), threading.Event()

    def long_call():
        log.append("report starts")
        has_model.set()
        assert is_paused.wait(PATIENCE)
        lock.between_steps()
        log.append("report ends")

    def in_background():
        with control:
            lock.run(long_call)

    with ThreadPoolExecutor(1) as pool:
        report = pool.submit(in_background)
        assert has_model.wait(PATIENCE)
        with control.paused():
            is_paused.set()
            lock.run(lambda: log.append("question"))
            lock.run(lambda: log.append("question"))
        report.result(PATIENCE)
    assert log == ["report starts", "question", "question", "report starts", "report ends"]


def test_a_pause_inside_a_cached_property_does_not_block_its_other_instances():
    control, is_inside = Control(), threading.Event()

    class Lazy:
        @cached_property
        def value(self):
            is_inside.set()
            checkpoint()
            return 1

    def in_background():
        with control:
            return Lazy().value

    with ThreadPoolExecutor(2) as pool, control.paused():
        pool.submit(in_background)
        assert is_inside.wait(PATIENCE)
        assert pool.submit(lambda: Lazy().value).result(PATIENCE) == 1
