"""The commands that list the bundled tables, and write a scene file: `maps`, `new` and `import`."""

import os
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import geom
from geom.cli import printing
from geom.cli.words import AsJson
from geom.core.errors import BadFile, inside, quote

Force = Annotated[bool, Parameter(negative=(), help="Replace a file that is there.")]

_SOURCE = "A Universal VTT map, a heightmap, a Tabletop Simulator save, or a folder of meshes."
_CELL = "The size of a cell. For a map, 1 in; for a heightmap, what makes its longer side 36 in."
_HEIGHT = "Of a map's walls, 3 in; of a heightmap's top, 4 in, or to scale for an ESRI grid."
_MESHES = "For a save: the folder of its meshes, such as Mods/Models."
_BAG = "For a save: lay out what is in this bag, by name or GUID."
_SURFACE = "For a save: the game's y at the table's top. By default it is worked out."
_STAND_INS = "For a save: put a marked box in place of each piece whose mesh is missing."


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
    if file.suffix.lower() in (".json", ".zip", ".glb"):
        raise BadFile(f"{name} is no name for YAML, which holds the comments. End it in .yaml.")
    _refuse_to_replace(file, force)
    write_whole(file, template().read_bytes())
    if as_json:
        printing.show_json({"file": str(file)})
    else:
        printing.say(f"Wrote {file}. Edit it, and find its faults with geom check.")


def import_(
    source: Annotated[Path, Parameter(help=_SOURCE)],
    out: Annotated[Path, Parameter(help="The scene file to write: .yaml or .json.")],
    /,
    *,
    cell: Annotated[str | None, Parameter(help=_CELL)] = None,
    height: Annotated[str | None, Parameter(help=_HEIGHT)] = None,
    meshes: Annotated[Path | None, Parameter(help=_MESHES)] = None,
    bag: Annotated[str | None, Parameter(help=_BAG)] = None,
    surface: Annotated[str | None, Parameter(help=_SURFACE)] = None,
    stand_ins: Annotated[bool, Parameter(negative=(), help=_STAND_INS)] = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write a scene file from a map, a heightmap, a saved game or a folder of meshes."""
    from geom.core import parsing
    from geom.formats.importing.sources import convert

    _check_out(source, out, force)
    options: dict[str, Any] = {"meshes": meshes, "bag": bag, "stand_ins": stand_ins or None}
    lengths = ("cell", cell, parsing.size), ("height", height, parsing.size)
    for name, word, read in (*lengths, ("surface", surface, parsing.length)):
        with inside(f"--{name}"):
            options[name] = None if word is None else read(word)
    draft = convert(source, out, {name: v for name, v in options.items() if v is not None})
    counts = {"terrain": len(draft.terrain), "models": len(draft.models)}
    if as_json:
        files = {"file": str(out), "mat": draft.mat_path and str(draft.mat_path)}
        notes = {
            "stand_ins": draft.stand_ins,
            "warnings": [each._asdict() for each in draft.warnings],
            "assumed": draft.assumed,
            "skipped": [each._asdict() for each in draft.skipped],
        }
        printing.show_json({**files, "table": draft.table, **counts, **notes})
        return
    width, depth = draft.table
    printing.say(f"Wrote {out}: {width:g} x {depth:g} in, {printing.phrase(counts)}.")
    if draft.mat_path:
        printing.say(f"Its mat is {draft.mat_path}. Keep the two files together.")
    for note in draft.notes():
        printing.say(note)


def _check_out(source: Path, out: Path, force: bool) -> None:
    name = quote(str(out), 300)
    if os.path.exists(out) and os.path.exists(source) and out.samefile(source):
        raise BadFile(f"{name} is the source itself. Choose another name.")
    if out.suffix.lower() not in (".yaml", ".yml", ".json"):
        raise BadFile(f"{name} is no name for a scene file. End it in .yaml or .json.")
    _refuse_to_replace(out, force)


def _refuse_to_replace(file: Path, force: bool) -> None:
    name = quote(str(file), 300)
    if os.path.isdir(file):
        raise BadFile(f"{name} is a folder. Name a file, such as ambush.yaml.")
    if os.path.lexists(file) and not force:
        raise BadFile(f"{name} is already there. Choose another name, or add --force.")
