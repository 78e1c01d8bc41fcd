"""The commands that list the bundled tables, and start a new one."""

import os
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import geom
from geom.cli import printing
from geom.cli.words import AsJson
from geom.core.errors import BadFile, quote

Force = Annotated[bool, Parameter(negative=(), help="Replace a file that is there.")]


def maps(*, as_json: AsJson = False) -> None:
    """List the bundled tables. Any command takes one's name in place of a scene file."""
    from geom.formats.scene_file import bundled

    tables = [_listed(name, path) for name, path in bundled().items()]
    if as_json:
        printing.show_json({"maps": tables})
        return
    heads = ("name", "title", "game", "inches", "terrain", "models")
    rows = [table | {"inches": "{:g} x {:g}".format(*table["table"])} for table in tables]
    printing.show_rows([heads, *([str(row[head]) for head in heads] for row in rows)])


def _listed(name: str, path: Path) -> dict[str, Any]:
    scene = geom.load(path)
    return {
        "name": name,
        "title": scene.name,
        "game": scene.game,
        "table": list(scene.table),
        "terrain": len(scene.terrain),
        "models": len(scene.models),
        "file": str(path),
    }


def new(
    file: Annotated[Path, Parameter(help="The scene file to write, such as ambush.yaml.")],
    /,
    *,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Start a scene from a commented template."""
    from geom.formats.scene_file import template
    from geom.formats.writing import write_whole

    name = quote(str(file), 300)
    if file.suffix.lower() == ".json":
        raise BadFile(f"{name} would be JSON, which cannot hold comments. End the name in .yaml.")
    refuse_to_replace(file, force)
    write_whole(file, template().read_bytes())
    if as_json:
        printing.show_json({"file": str(file)})
    else:
        printing.say(f"Wrote {file}. Edit it, and find its faults with geom check.")


def refuse_to_replace(file: Path, force: bool) -> None:
    name = quote(str(file), 300)
    if os.path.isdir(file):
        raise BadFile(f"{name} is a folder. Name a file, such as ambush.yaml.")
    if os.path.lexists(file) and not force:
        raise BadFile(f"{name} is already there. Choose another name, or add --force.")
