"""Keeping up with the library and the models, which other commands may change at any time."""

import threading
import time
from contextlib import suppress

from stackroom import Library, RegisterLine, StackroomError
from stackroom.history.store import History
from stackroom.web.background import Background, lower_priority
from stackroom.web.register import Snapshot, take_snapshot

_POLL_SECONDS = 0.5
_REST = 4  # Times as long as a refresh took, so that a large register leaves an ingest its cores.


class Monitor(Background):
    def __init__(self, library: Library, history: History) -> None:
        super().__init__("monitor")
        self._library = library
        self._history = history
        self._refreshing = threading.Lock()
        self._seen = library.revision()
        self.snapshot: Snapshot = take_snapshot(library)
        self.version = 0  # Of the snapshot.
        self.trouble: str | None = None  # Why it may be out of date.
        self.missing_models = self._missing_models()

    def refresh(self) -> None:
        with self._refreshing:
            seen = self._library.revision()
            try:
                self._history.follow()
                self.snapshot, self.trouble = take_snapshot(self._library), None
                self._seen = seen
                self.version += 1
            except StackroomError as error:
                self.trouble = str(error)

    def relabel(self, sha256: str, line: RegisterLine) -> None:
        """Show an edit at once. To read a large register again takes seconds."""
        with self._refreshing:
            self.snapshot = self.snapshot.relabelled(sha256, line)
            self.version += 1

    def catch_up(self) -> None:
        if self._library.revision() != self._seen:
            self.refresh()

    def _run(self) -> None:
        lower_priority()
        with suppress(StackroomError):  # The first real search says what is wrong.
            self._library.search("load the models", k=1)
        took = 0.0
        while not self._closed.wait(max(_POLL_SECONDS, _REST * took)):
            started = time.monotonic()
            self.catch_up()
            if self.missing_models:
                self._look_for_models()
            took = time.monotonic() - started

    def _look_for_models(self) -> None:
        if not (missing := self._missing_models()):
            self._library.close()  # The profile that was pulled may not be the one first chosen.
        self.missing_models = missing

    def _missing_models(self) -> list[dict[str, str]]:
        return [
            {"role": each.role, "profile": each.profile, "state": each.state}
            for each in self._library.list_models()
            if each.active and each.state != "ready" and each.role != "image"  # Which is optional.
        ]
