"""Starting and ending the web reader."""

import socket
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import uvicorn
from starlette.types import ASGIApp

from stackroom import InputError, Library, StackroomError
from stackroom.history.store import History
from stackroom.web import tasks
from stackroom.web.access import HOST, Access, guarded
from stackroom.web.app import build_app
from stackroom.web.monitor import Monitor
from stackroom.web.runner import Runner
from stackroom.web.services import Services
from stackroom.web.watching import Watcher

_CLOSING_SECONDS = 2


@contextmanager
def serve(
    library: Library, *, port: int = 8765, browser: bool = False, watch: bool = False
) -> Iterator[str]:
    """Serve the library on 127.0.0.1 while the block runs. Gives the address, with its token."""
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(port))
        history = stack.enter_context(History.open(library.path))
        monitor = stack.enter_context(Monitor(library, history))
        runner = stack.enter_context(Runner(history, partial(tasks.run, library, history, monitor)))
        watcher = stack.enter_context(Watcher(library.path, monitor, runner)) if watch else None
        services = Services(library, history, monitor, runner, watcher)
        access = Access(listener.getsockname()[1])
        stack.enter_context(_running(guarded(build_app(services), access), listener))
        if browser:  # In a thread, since some launchers return only when the browser ends.
            opening = partial(webbrowser.open, access.single_use_url())
            threading.Thread(target=opening, daemon=True).start()
        yield access.url


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on port {port}: {str(error).partition(' (while')[0]}. "
            "Name another with --port, or let --port 0 pick a free one."
        ) from error
    # Connections inherit it. Without it, each small response waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def _running(app: ASGIApp, listener: socket.socket) -> Iterator[None]:
    config = uvicorn.Config(
        app,
        access_log=False,  # It would record the token.
        log_config=None,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_CLOSING_SECONDS,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="web", daemon=True)
    thread.start()
    try:
        while not server.started:
            if not thread.is_alive():
                raise StackroomError("The web server did not start. Its error is printed above.")
            time.sleep(0.01)
        yield
    finally:
        server.should_exit = True
        thread.join()
