"""The commands that are not questions."""

import shutil
import signal
import sys
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import geom
from geom.cli import printing
from geom.cli.maps import import_, maps, new
from geom.cli.programs import ask, schema, serve
from geom.cli.survey import survey
from geom.cli.table import table_
from geom.cli.words import AsJson, SceneName, value_of
from geom.core.errors import BadValue, inside

_DEMO = [
    {"ask": "sight", "source": "marine", "target": "legionnaire"},
    {"ask": "shot", "source": "sniper", "target": "razide", "ranges": {"short": 12, "long": 36}},
    {"ask": "sight_matrix"},
]


def check(
    scene: SceneName,
    /,
    *,
    game: Annotated[str | None, Parameter(help="The game to check it for.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the faults in a scene, and warn of likely slips."""
    from geom.games.check import cautions
    from geom.scene.scene import counts_of

    table = geom.load(scene)
    found = cautions(table, geom.rules(game or table.game))
    counts = counts_of(table)
    if as_json:
        printing.show_json(counts | {"warnings": [warning._asdict() for warning in found]})
        return
    printing.show_warnings(found)
    printing.say(f"{scene} has no faults: {printing.phrase(counts | {'warnings': len(found)})}.")


def compare(scene: SceneName, source: str, target: str, /, *, as_json: AsJson = False) -> None:
    """Set every game's ruling on one pair side by side."""
    from geom.games.registry import games
    from geom.scene.scene import packed_scene
    from geom.scene.unread import refuse_partly_read

    refuse_partly_read(packed_scene(table := geom.load(scene)))
    ends = {"source": value_of(source, table.models), "target": value_of(target, table.models)}
    for key, end in ends.items():
        with inside(key):
            table.position(end)
    asks = ["sight", "range", "shot"] if source in table.models else ["sight", "range"]
    answers: dict[str, Any] = {}
    titles = {}
    for game in games():
        try:
            titles[game] = geom.rules(game).title
            question = {"game": game, **ends}
            answers[game] = {ask: geom.ask(table, {"ask": ask, **question}) for ask in asks}
        except geom.GeomError as error:
            answers[game] = error.to_dict()
    if as_json:
        printing.show_json({"games": answers})
    else:
        rows = [(titles.get(game, game), *_compared(answer)) for game, answer in answers.items()]
        printing.show_rows([("game", "level", "to hit", "range", "may shoot", "why"), *rows])


def _compared(answers: dict[str, Any]) -> list[str]:
    if "error" in answers:
        return ["", "", "", "", answers["error"]["message"]]
    sight, shot = answers["sight"], answers.get("shot", answers["sight"])
    distance = answers["range"]["distance"]
    cells = sight["level"], shot["modifier"], distance, shot.get("allowed", False)
    return [*map(printing.phrase, cells), shot["reasons"][0]["text"]]


def show(
    scene: SceneName,
    /,
    *,
    game: Annotated[str | None, Parameter(help="The game to start in.")] = None,
    out: Annotated[
        Path | None,
        Parameter(help="Save a .png, .svg or .html instead; or a .pdf to print."),
    ] = None,
    size: Annotated[str | None, Parameter(help="The picture's pixels, as 1600,1000.")] = None,
    labels: Annotated[str | None, Parameter(help="auto, units, models, ruling or none.")] = None,
    theme: Annotated[str | None, Parameter(help="dark or light.")] = None,
    camera: Annotated[
        str | None, Parameter(help="south, north, west, east or above; or FACING,PITCH.")
    ] = None,
) -> None:
    """Open a table in a window. Click a model, then another, for the ruling."""
    from geom.view.window.screen import require_screen

    given = {
        "size": size and size.lower().replace("x", ","),
        "labels": labels,
        "theme": theme,
        "camera": camera,
    }
    options = {key: value_of(word) for key, word in given.items() if word is not None}
    if options and not out:
        raise BadValue("that is for a picture. Add --out FILE.png, or leave it out.", min(options))
    table = geom.load(scene)
    geom.rules(game or table.game)
    if out:
        from geom.games.registry import known_game

        geom.draw(table._with(game=known_game(game)) if game else table, out, **options)
        printing.say(f"Saved a {'sheet' if out.suffix.lower() == '.pdf' else 'picture'} as {out}")
        return
    require_screen()
    from geom.view.window.viewer import Viewer

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # VTK's loop would keep Ctrl-C waiting.
    Viewer(table, game).run()


def demo(
    *,
    out: Annotated[Path, Parameter(help="Where to save the picture.")] = Path("crossroads.png"),
    as_json: AsJson = False,
) -> None:
    """Rule on the bundled table "crossroads", and save a picture of one ruling."""
    from geom.formats.asking import put
    from geom.formats.scene_file import bundled
    from geom.view import NoOpenGL, save_picture

    scene = geom.load(bundled()["crossroads"])
    asked = [put(scene, question) for question in _DEMO]
    if not as_json:
        for each in asked:
            printing.show_answer(each)
            printing.say()
    picture: str | None = str(out)
    try:
        save_picture(asked[0], out)
    except NoOpenGL as error:
        picture = None
        print(f"geom: no picture: {error}", file=sys.stderr)
    if as_json:
        printing.show_json({"answers": [each.to_dict() for each in asked], "picture": picture})
        return
    if picture:
        printing.say(f"Saved a picture of the first ruling as {picture}")
    program = "geom" if shutil.which("geom") else f"{sys.executable} -m geom"
    printing.say(f"To open this table in your browser: {program} table crossroads")


ALL = (table_, check, compare, show, demo, maps, new, import_, survey, ask, schema, serve)
