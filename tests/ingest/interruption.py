"""Stopping an ingest at a chosen step. As a script: LIBRARY FOLDER kill|full NUMBER."""

import os
import signal
import sys
from contextlib import contextmanager

import stackroom.ingest.embedding
import stackroom.ingest.sync
from stackroom import Library, LibraryError
from tests.stand_ins import InlinePool, StandIns

_WATCHED = ("stackroom.index", "stackroom.ingest")


@contextmanager
def at_step(step, act):
    """Counts calls of functions that store things, and acts on reaching `step`."""
    count = [0]

    def watch(frame, event, argument):
        # An exception raised as a generator is closed would be swallowed.
        is_generator = frame.f_code.co_flags & 0x20
        if (
            event == "call"
            and not is_generator
            and frame.f_globals["__name__"].startswith(_WATCHED)
        ):
            count[0] += 1
            if count[0] == step:
                act()

    sys.setprofile(watch)
    try:
        yield count
    finally:
        sys.setprofile(None)


def main(path, folder, how, number):
    import resource

    stackroom.ingest.sync.LocalPool = InlinePool
    stackroom.ingest.sync._PUBLISH_SECONDS = 0
    stackroom.ingest.embedding._BATCH = 4
    library = Library(path)
    from stackroom.library import engine_of, library_on

    library = library_on(engine_of(library).using(StandIns()))
    if how == "full":
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(number), int(number)))
    step = int(number) if how == "kill" else 0
    with at_step(step, lambda: os.kill(os.getpid(), signal.SIGKILL)) as count:
        try:
            library.ingest(folder)
        except LibraryError as error:
            sys.exit(str(error))
    print(count[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
