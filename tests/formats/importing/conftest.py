import json
from pathlib import Path
from types import SimpleNamespace

import pytest

import geom
from geom.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """`geom import`, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        with pytest.raises(SystemExit) as stop:
            main(["import", *map(str, words)])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return run


@pytest.fixture
def imported(run):
    """The scene as its file loads, and the report. A mapping is first saved as JSON."""

    def imported(source, *flags):
        if isinstance(source, dict):
            Path("source.json").write_text(json.dumps(source))
            source = "source.json"
        result = run(source, "out.yaml", "--json", "--force", *flags)
        assert result.code == 0, result.err
        report = json.loads(result.out)
        report["skipped"] = {each["what"]: each["why"] for each in report["skipped"]}
        return geom.load("out.yaml"), report

    return imported
