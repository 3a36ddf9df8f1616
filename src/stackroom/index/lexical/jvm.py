"""Starting Java inside this process, with the Lucene that pyserini ships."""

import locale
import os
import re
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from stackroom.core.errors import LibraryError

Java = Any  # A Java class or object. pyjnius makes their Python types at run time.

_OLDEST_JAVA = 21
_OPTIONS = (
    "-Xrs",  # Ctrl-C and the other signals stay Python's.
    "-Xss8m",  # Java cuts the main thread's stack to this size, for native code as well.
    # Standard output carries results, and Java's own messages go there by default.
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Xlog:all=warning:stderr",
    # Or each run opens a debugging socket, and leaves files in the temporary folder.
    "-XX:+DisableAttachMechanism",
    "-XX:-UsePerfData",
    # Runs are short, and the models need the cores and the memory.
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-Xms32m",
)
_WAY_BACK = "Or use the back end that needs no Java: `stackroom ingest --lexical tantivy`."
_in_use = threading.RLock()


class JavaError(Exception):
    """Something was thrown in Java."""


@contextmanager
def using_java() -> Iterator[None]:
    """Every use of Java goes inside this. The first starts it, and it runs until the process ends.

    pyjnius keeps a method's receiver on the method, which all objects of a class share. So threads
    must take turns, and a call's arguments must not call the same method on another object.
    """
    with _in_use:
        bridge = _bridge()
        try:
            yield
        except bridge.JavaException as error:
            kind = error.classname.rpartition(".")[2]
            raise JavaError(f"{kind}: {error.innermessage}") from error


@cache
def java_class(name: str) -> Java:
    return _bridge().autoclass(name)


def java_cast(name: str, instance: Java) -> Java:
    return _bridge().cast(java_class(name), instance)


def check_requirements() -> str:
    """Return Java's home folder, or say what is missing. Starts nothing in this process."""
    if not (find_spec("pyserini") and find_spec("jnius")):
        raise LibraryError(
            "The Lucene back end needs pyserini, which is not installed. "
            f'Run `pip install ".[lucene]"` in Stackroom\'s source folder. {_WAY_BACK}'
        )
    # A Java that cannot start would take this process with it, so it is tried in another first.
    home = os.environ.get("JAVA_HOME")
    program = str(Path(home, "bin", "java")) if home else "java"
    which = f"the Java in JAVA_HOME ({home})" if home else "the `java` on PATH"
    try:
        trial = subprocess.run(
            [program, "-XshowSettings:properties", "-version"], capture_output=True, check=False
        )
    except OSError as error:
        raise _unsuitable(f"{which} cannot be run: {error.strerror}") from error
    said = os.fsdecode(trial.stdout + trial.stderr)
    properties = dict(re.findall(r"^ +(java\.[\w.]+) = ([^\r\n]*)", said, re.MULTILINE))
    version = properties.get("java.specification.version")
    if trial.returncode or not version:
        raise _unsuitable(f"{which} does not start: {' '.join(said.split())[:300]}")
    if float(version) < _OLDEST_JAVA:
        raise _unsuitable(f"{which} is version {version}")
    return str(properties["java.home"])


def _unsuitable(problem: str) -> LibraryError:
    return LibraryError(
        f"The Lucene back end needs Java {_OLDEST_JAVA} or later, but {problem}. "
        f"Install OpenJDK {_OLDEST_JAVA} and set JAVA_HOME to its folder. {_WAY_BACK}"
    )


@cache
def _bridge() -> Java:
    # Left to itself, pyjnius looks for a compiler, which a Java runtime does not have.
    os.environ["JAVA_HOME"] = check_requirements()
    # pyserini's search and index packages import torch and need an OpenAI key; `setup` does not.
    import jnius_config
    from pyserini.setup import configure_classpath

    if not jnius_config.vm_running:  # A program that uses pyserini itself may have started it.
        callers_options = jnius_config.get_options()
        configure_classpath(str(files("pyserini") / "resources" / "jars"))
        # This drops pyserini's option for vector search, which prints a warning at each start.
        jnius_config.set_options(*_OPTIONS, *callers_options)
    before = locale.setlocale(locale.LC_ALL)
    try:
        import jnius
    except (RuntimeError, SystemError) as error:
        raise _unsuitable(f"Python cannot load it: {' '.join(str(error).split())}") from error
    finally:
        # Java adopts the user's locale for the whole process, which changes how dates are parsed.
        locale.setlocale(locale.LC_ALL, before)
    return jnius
