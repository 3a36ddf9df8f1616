"""The connection to a Dask scheduler, on which nothing waits for ever."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from stackroom.workers.addresses import Scheduler
from stackroom.workers.agreement import ClusterError

Client = Any  # Most of Dask's interface has no types.

POLL_SECONDS = 0.25
_CONNECT_SECONDS = 10
_REPLY_SECONDS = 60
_TLS = "DASK_DISTRIBUTED__COMM__TLS__CA_FILE, ...__CLIENT__CERT and ...__CLIENT__KEY"


@contextmanager
def connect(scheduler: Scheduler) -> Iterator[Client]:
    """Certificates come from Dask's own configuration."""
    address = scheduler.address
    try:
        dask = import_module("distributed")
    except ImportError as error:
        raise ClusterError(
            "A scheduler needs the `cluster` extra. Install it with: "
            "pip install '.[cluster]', in Stackroom's folder."
        ) from error
    security = dask.Security()
    _check_security(address, security)
    try:
        with ThreadPoolExecutor(1) as thread:  # The caller's thread may have an event loop.
            thread.submit(asyncio.run, _greet(dask, address, security)).result()
        client = dask.Client(
            address, timeout=_CONNECT_SECONDS, security=security, set_as_default=False
        )
    except Exception as error:
        cause = str(error.__cause__ or error) or "it does not answer as one"
        raise ClusterError(
            f"Cannot reach a Dask scheduler at {address}: {cause}. Check that it is running, "
            "that the address has the right tcp:// or tls:// and port, and any certificates."
        ) from error
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=_CONNECT_SECONDS)


async def _greet(dask: Any, address: str, security: Any) -> None:
    """Dask's handshake has no time limit, so a client would hang on a dashboard's port."""
    arguments = security.get_connection_args("client")
    greeting = dask.comm.connect(address, _CONNECT_SECONDS, **arguments)
    comm = await asyncio.wait_for(greeting, 1.5 * _CONNECT_SECONDS)
    await comm.close()


def _check_security(address: str, security: Any) -> None:
    try:
        context = security.get_connection_args("client")["ssl_context"]
    except OSError as error:
        raise ClusterError(f"Cannot use the certificate files of {_TLS}: {error}.") from error
    if address.startswith("tls://"):
        if context is None:
            raise ClusterError(f"A tls:// scheduler needs a certificate. Set {_TLS}.")
    elif security.require_encryption:
        raise ClusterError("Dask's settings require encryption. Begin the address with tls://.")


def list_workers(client: Client) -> dict[str, int]:
    """The address of each worker that takes tasks, with its number of threads.

    One that is short of memory pauses, and would leave a task waiting.
    """
    deadline = time.monotonic() + _REPLY_SECONDS

    def is_lost() -> bool:
        return client.status != "running" or time.monotonic() > deadline

    try:
        if is_lost():
            raise ConnectionError
        return dict(awaited(client, client.scheduler.ncores_running, until=is_lost))
    except (OSError, CancelledError) as error:
        raise ClusterError(
            "The connection to the scheduler was lost. Run the command again to do what is left."
        ) from error


def awaited(client: Client, start: Callable[[], Awaitable[Any]], until: Callable[[], bool]) -> Any:
    """Dask's own blocking calls cannot be polled: a time-out breaks off the transfer."""

    async def call() -> Any:
        return await start()

    pending = asyncio.run_coroutine_threadsafe(call(), client.loop.asyncio_loop)
    while not wait([pending], POLL_SECONDS).done:
        if pending.cancelled() or until():
            pending.cancel()
            raise TimeoutError
    return pending.result()
