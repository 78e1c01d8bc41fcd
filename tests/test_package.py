"""What pyproject.toml declares, against what the code imports."""

import ast
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
LISTS = {"runtime": PROJECT["dependencies"], **PROJECT["optional-dependencies"]}

MODULES = {
    "geom-los": "geom",
    "open3d-cpu": "open3d",
    "pillow": "PIL",
    "pydantic-core": "pydantic_core",
    "PyYAML": "yaml",
    "ruamel.yaml": "ruamel",
    "vtk": "vtkmodules",
}
NEVER_IMPORTED = {
    "networkx": "trimesh writes the tests' 3MF files with it",
    "pytest-xdist": "it gives pytest its -n",
    "schemathesis": "a test runs its command",
}


def declared(*lists):
    names = (Requirement(line).name for each in lists for line in LISTS[each])
    return {MODULES.get(name, name) for name in names} - {"geom"}


def imported(folder):
    """The other packages that its files import, at the top or within a function."""
    names = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    tops = {name.partition(".")[0] for name in names}
    return tops - sys.stdlib_module_names - {"geom", "examples", folder}


@pytest.mark.parametrize(
    ("folder", "own", "inherited"),
    [
        ("geom", ["runtime", "dask"], []),
        ("examples", [], ["runtime"]),
        ("tests", ["test"], ["runtime", "dask"]),
        ("benchmarks", ["bench"], ["runtime"]),
    ],
)
def test_every_import_is_declared_and_every_dependency_used(folder, own, inherited):
    used = imported(folder)
    assert used - declared(*own, *inherited) == set()
    assert declared(*own) - used - set(NEVER_IMPORTED) == set()


def test_every_dependency_has_one_lower_bound_for_make_to_pin():
    for line in LISTS["runtime"] + LISTS["dask"]:
        operators = sorted(
            bound.operator for bound in Requirement(line).specifier if bound.operator != "!="
        )
        assert operators in ([">="], ["<", ">="]), line
