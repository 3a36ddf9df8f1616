"""Taking in files as they change."""

from pathlib import Path

import watchfiles

from stackroom.web.background import Background
from stackroom.web.monitor import Monitor
from stackroom.web.runner import Runner

_POLL_SECONDS = 0.5
_RETRY_SECONDS = 60
_QUIET_MILLISECONDS = 700  # A program often saves a file in several steps.
_LONGEST_MILLISECONDS = 10_000


class Watcher(Background):
    def __init__(self, library: Path, monitor: Monitor, runner: Runner) -> None:
        super().__init__("watcher")
        self._library = library.resolve()
        self._monitor = monitor
        self._runner = runner
        self.trouble: str | None = None

    def _run(self) -> None:
        pause = 0.0
        while not self._closed.wait(pause):
            pause = _POLL_SECONDS
            try:
                if folders := self._folders():
                    self._watch(folders)
            except (OSError, RuntimeError) as error:
                self.trouble = f"The folders cannot be watched: {error}. Use Check for changes."
                pause = _RETRY_SECONDS

    def _watch(self, folders: set[Path]) -> None:
        """Until the library's folders are others."""

        def matters(change: watchfiles.Change, name: str) -> bool:
            path = Path(name)
            below = (path.relative_to(each) for each in folders if path.is_relative_to(each))
            shows = any(not any(part.startswith(".") for part in each.parts) for each in below)
            return shows and not path.is_relative_to(self._library)

        changes = watchfiles.watch(
            *folders,
            watch_filter=matters,
            step=_QUIET_MILLISECONDS,
            debounce=_LONGEST_MILLISECONDS,
            stop_event=self._closed,
            rust_timeout=int(_POLL_SECONDS * 1000),
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for turn, changed in enumerate(changes):
            self.trouble = None
            if changed or turn == 0:  # Files may have changed while nothing was watching.
                self._runner.ingest({"path": None, "retry": False})
            if self._folders() != folders:
                return

    def _folders(self) -> set[Path]:
        return set(filter(Path.is_dir, map(Path, self._monitor.snapshot.roots.values())))
