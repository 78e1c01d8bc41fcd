"""The acceptance cases, judged by their own checker."""

import runpy

import pytest

FIVE_POINT_GAME = "warzone-eternal"


@pytest.mark.parametrize("file", ["lines.yaml", "five-point.yaml", "real-meshes.yaml"])
def test_acceptance_cases_pass(shared, monkeypatch, file):
    folder = (shared / "cases").resolve()
    checker = runpy.run_path(str(folder / "check.py"))
    monkeypatch.chdir(folder)
    outcomes = [
        (name, question, checker["fault"](scene, question, wanted))
        for name, scene, checks in checker["read_cases"](folder / file)
        for question, wanted in checks
        if file != "real-meshes.yaml" or question.get("game", scene["game"]) == FIVE_POINT_GAME
    ]
    assert outcomes
    assert [outcome for outcome in outcomes if outcome[2]] == []
