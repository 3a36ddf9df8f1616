"""What an installation gets. scripts/install_check tries real ones."""

import ast
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from stackroom.models.convert.extra import MODULES

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "src"
# The only modules that may import what an extra brings.
OPTIONAL = {
    "cluster": ("workers/remote.py", "workers/hosts.py"),
    "convert": ("models/convert/",),
    "lucene": ("index/lexical/jvm.py",),
    "tune": ("tuning/probe.py", "tuning/trainer.py"),
}
PROVIDERS = {"jnius": ["pyjnius"], "jnius_config": ["pyjnius"]} | packages_distributions()


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_the_wheel_holds_every_file_of_the_package_and_the_licence(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as packed:
        names = set(packed.namelist())
    files = [path for path in SOURCE.rglob("*.*") if path.suffix != ".pyc"]
    assert {path.relative_to(SOURCE).as_posix() for path in files} - names == set()
    assert any(name.endswith("licenses/LICENSE") for name in names)


def test_every_import_is_a_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    undeclared = set()
    for path in SOURCE.rglob("*.py"):
        inside = path.relative_to(SOURCE / "stackroom").as_posix()
        listed = list(project["dependencies"])
        for extra, users in OPTIONAL.items():
            listed += project["optional-dependencies"][extra] * inside.startswith(users)
        declared = {canonicalize_name(Requirement(each).name) for each in listed}
        for module in set(imports(path)) - {"stackroom", *sys.stdlib_module_names}:
            if declared.isdisjoint(map(canonicalize_name, PROVIDERS.get(module, [module]))):
                undeclared.add(f"{path.relative_to(SOURCE)}: {module}")
    assert undeclared == set()


def test_pull_looks_for_each_package_of_the_convert_extra_and_none_is_a_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extra = {Requirement(each).name for each in project["optional-dependencies"]["convert"]}
    assert {canonicalize_name(PROVIDERS[module][0]) for module in MODULES} == extra
    assert extra.isdisjoint(Requirement(each).name for each in project["dependencies"])
