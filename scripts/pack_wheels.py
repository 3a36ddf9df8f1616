"""Gather Stackroom's wheel, and all that it needs to run, for a machine with no network."""

import argparse
import hashlib
import os
import platform
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from importlib.metadata import distributions, version
from pathlib import Path

from platformdirs import user_cache_path

ROOT = Path(__file__).resolve().parent.parent
LLAMA = "llama-cpp-python"


def cmake_arguments(machine):
    """By default llama.cpp is compiled for the processor that builds it, and no older one."""
    arguments = ["-DGGML_NATIVE=OFF"]
    # On Arm these kernels need a newer compiler than stable distributions have.
    if machine.lower() in ("x86_64", "amd64"):
        arguments += [
            "-DGGML_BACKEND_DL=ON",
            "-DGGML_CPU_ALL_VARIANTS=ON",
            "-DCMAKE_INSTALL_BINDIR=llama_cpp/lib",  # Where `start_backends` looks for them.
        ]
    return " ".join([*arguments, os.environ.get("CMAKE_ARGS", "")]).strip()


def build_llama(pip, folder):
    arguments = cmake_arguments(platform.machine())
    # pip would take a cached wheel whatever it was compiled for, so each build has its own cache.
    cache = user_cache_path("stackroom") / "pip" / hashlib.sha256(arguments.encode()).hexdigest()
    subprocess.run(
        [*pip, "--no-deps", "--no-binary", LLAMA, "--cache-dir", cache, LLAMA],
        env=os.environ | {"CMAKE_ARGS": arguments},
        check=True,
    )
    (wheel,) = folder.glob("llama_cpp_python-*.whl")
    trim(wheel)
    return wheel


def trim(wheel):
    """Outside its package it has headers, and a second copy of the libraries that nothing loads."""
    own = ("llama_cpp/", "llama_cpp_python-")
    with zipfile.ZipFile(wheel) as whole:
        members = (each for each in whole.infolist() if each.filename.startswith(own))
        kept = {member: whole.read(member) for member in members}
    with zipfile.ZipFile(wheel, "w") as trimmed:
        for member, data in kept.items():
            if member.filename.endswith(".dist-info/RECORD"):
                lines = data.decode().splitlines(keepends=True)
                data = "".join(line for line in lines if line.startswith(own))
            trimmed.writestr(member, data)


def main():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the wheels go: a new or empty folder")
    parser.add_argument(
        "--extra", action="append", default=[], choices=project["optional-dependencies"]
    )
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    if any(folder.glob("*.whl")):
        parser.error(f"{folder} holds wheels already, whose versions could clash")

    with tempfile.TemporaryDirectory() as scratch:
        # A newer release that breaks something would show only behind the gap.
        installed = Path(scratch, "installed.txt")
        names = {each.name for each in distributions()} - {project["name"]}
        # Without a local part, such as torch's "+cpu", which only its maker's index has.
        pins = (f"{name}=={version(name).partition('+')[0]}\n" for name in names)
        installed.write_text("".join(pins))
        pip = [sys.executable, "-m", "pip", "wheel", "--wheel-dir", folder, "-c", installed]
        wanted = f"{ROOT}[{','.join(arguments.extra)}]" if arguments.extra else ROOT
        try:
            subprocess.run([*pip, build_llama(pip, folder), wanted], check=True)
        except subprocess.CalledProcessError as error:
            return error.returncode
    return 0


if __name__ == "__main__":
    sys.exit(main())
