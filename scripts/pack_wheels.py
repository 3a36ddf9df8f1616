"""Gather Stackroom's wheel, and all that it needs to run, for a machine with no network."""

import argparse
import re
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import distributions, version
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Only `models pull` imports these, to convert a checkpoint. A bundle's models need no converting.
CONVERTERS = {"gguf", "onnx", "open-clip-torch", "safetensors", "torch", "transformers"}


def main():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the wheels go: a new or empty folder")
    parser.add_argument("--extra", action="append", default=[], choices=extras)
    arguments = parser.parse_args()
    if any(arguments.folder.glob("*.whl")):
        parser.error(f"{arguments.folder} holds wheels already, whose versions could clash")

    listed = project["dependencies"] + [each for name in arguments.extra for each in extras[name]]
    needed = [each for each in listed if re.split(r"[^\w.-]", each)[0] not in CONVERTERS]
    pip = [sys.executable, "-m", "pip", "wheel", "--wheel-dir", arguments.folder]
    with tempfile.TemporaryDirectory() as scratch:
        # A newer release that breaks something would show only behind the gap.
        installed = Path(scratch, "installed.txt")
        versions = {each.name: version(each.name) for each in distributions()}
        installed.write_text("".join(f"{name}=={number}\n" for name, number in versions.items()))
        failed = subprocess.call([*pip, "--constraint", installed, *needed])
    return failed or subprocess.call([*pip, "--no-deps", ROOT])


if __name__ == "__main__":
    sys.exit(main())
