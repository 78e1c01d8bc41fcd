"""The acceptance cases, judged by their own checker."""

import runpy

import pytest


@pytest.mark.parametrize(
    "file",
    ["lines", "five-point", "cover", "real-meshes", "templates", "moves", "ground", "footing"],
)
def test_acceptance_cases_pass(shared, monkeypatch, file):
    folder = (shared / "cases").resolve()
    checker = runpy.run_path(str(folder / "check.py"))
    monkeypatch.chdir(folder)
    outcomes = [
        (name, question, checker["fault"](scene, question, wanted))
        for name, scene, checks in checker["read_cases"](folder / f"{file}.yaml")
        for question, wanted in checks
    ]
    assert outcomes
    assert [outcome for outcome in outcomes if outcome[2]] == []
