"""The public surface as it is today (docs/stability.md), found from the code."""

import ast
import contextlib
import dataclasses
import functools
import inspect
import io
import json
import re
import tempfile
import threading
import typing
from pathlib import Path

import numpy as np

import geom
import geom.games
from geom import cli
from geom.formats import schemas
from geom.formats.asking import put
from geom.formats.scene_file import bundled
from geom.games.registry import _OURS
from geom.games.words import QUESTIONS
from geom.referee.answers import Answer
from geom.referee.formation import Formation
from geom.referee.movement import Movement
from geom.rulings.scatter import Deviation
from geom.rulings.template import Effect
from geom.scene.models.model import TAGS
from geom.scene.terrain import KINDS, TRAITS
from geom.server.app import make_app
from geom.server.replies import STATUS
from geom.server.service import _OUR_FAULT
from geom.server.settings import Settings
from geom.server.workers import Workers
from geom.sight.ends import End
from geom.sight.pieces import Pieces
from geom.surveys.report import Report
from geom.templates import outlines
from tests.compatibility.described import listing, of_input, of_output, of_signature, schema_of

FROZEN = Path(__file__).parent / "format1"

_PAIR = {"source": "marine", "target": "raider"}
_BLAST = {"shape": {"blast": 1}}
_PATH = {"path": [[5, 4]]}
_ASKED = {
    "line": {"source": [4, 6, 0.5], "target": [14, 6, 0.5]},
    "targets": {"source": "marine"},
    "coherency": {"unit": "alpha"},
    "placement": {"source": "raider", "keyword": "front-most"},
    "closing": _PAIR | {"ranges": {"rifle": 1}},
    "template": _PAIR | _BLAST,
    "scatter": _PAIR | {"seed": 1},
    "odds": _PAIR | _BLAST | {"hit_chance": 0.5},
    "aim": {"source": "marine"} | _BLAST,
    "move": {"source": "marine", "allowance": 5} | _PATH,
    "stand": {"source": "marine"},
    "deploy": {"source": "marine"},
    "within": {"source": "marine", "distance": 12},
    "countercharge": _PAIR | {"allowance": 12, "target_allowance": 12},
    "places": {"source": "marine", "cell": 6},
    "reach": {"source": "marine", "allowance": 2},
    "route": {"source": "marine", "target": [5, 4], "allowance": 5},
    "charge": _PAIR | {"allowance": 5},
    "watch": _PAIR | _PATH,
    "viewshed": {"source": "marine", "cell": 12},
    "sight_matrix": {},
    "shot_at": {"source": "marine", "positions": [[5, 4]]},
    "threat_at": {"source": "marine", "positions": [[5, 4]], "allowance": 5},
    "move_unit": {"source": "marine", "target": [5, 4], "allowance": 2},
}
_MEMBERS = {
    "Model": "id extra side unit aboard facing height size pose tags",
    "Terrain": "id extra kind traits at",
    "Region": "id extra kind side",
    "Opening": "id kind piece centre width height size open",
    "Rules": "title levels modifiers judge distance blockers sight_at",
    "View": "horizontal vertical straight bases_touch bodies_touch off_facing seen seen_either_way"
    " hidden hidden_by_terrain hidden_by_hard blocked_lines depth_through source target"
    " any_part_seen wholly_seen pieces",
    "End": "z height size has_pose is_model has_tag wholly_within partly_within stands_in touches",
}
"""What is promised of the objects that have more. All of a `Scene` is."""
_HOOKS = {
    "Movement": "prices may_pass may_end_touching rams gaps ground_ignored ground_barred forbids"
    " manners bars flies engaged_with section",
    "Charge": "needs_nearest_seen goes_round forbids_by_melee_alone _forbids _may_pass_over",
    "Countercharge": "_forbids",
    "Melee": "_find_blow _terms _bar _add weapon_traits has_reach _friends_in_contact",
    "Shot": "_terms _bar _add _endangered _within_arc _unless_engaged",
    "Shooting": "clauses distance has_level bar add within_arc unless_engaged",
    "Priority": "picks distance nearest any of",
    "Targets": "_choose _in_reach _nearest",
    "Effect": "named known_traits reaches shielded saves",
    "Deviation": "takes dice throw",
    "Coherency": "_together _leader _link",
    "Deploy": "manners _breaches _stranded",
    "Referee": "measure those chain engaged_with enemies_of squad_of sees pair",
    "Slows": "THAT_STRETCH THE_REST ALL_OF_IT FLAT",
    "Turns": "FREELY ONCE_AN_ACTION BETWEEN_ACTIONS",
    "Rules": "in_contact widest_contact leeway bands weapon_traits ruling_for",
}
"""What docs/adding-a-game.md promises of the kit's classes."""
_PRICES = (
    "ground step wall block terrace ascent climb ladder drop jump hatch window turn pivot"
    " passes_through pace in_plan free_step tallest_step tallest_obstacle safe_drop turning"
)
_FORMATION = "outside_its_zone in_an_enemy_zone far_from_the_edges far_from for_any_enemy seen_at"
_PIECES = (
    "cuts_any_line cuts_every_line crossing_from_source crossing_from_target hides source target"
    " any count each"
)


def today():
    parts = _python, _games, _questions, _answers, _codes, _commands, _routes, _scene_file
    return {(subject, relation): value for part in parts for subject, relation, value in part()}


@functools.cache
def frozen_scene():
    return geom.load(FROZEN / "scene.yaml")


@functools.cache
def answers():
    """An answer to every question, in every game that gives one. A new one may need `_ASKED`."""
    found = {}
    for game in _OURS:
        for name in QUESTIONS:
            question = {"ask": name, "game": game} | _ASKED.get(name, _PAIR)
            if name == "scatter" and "distance" in geom.rules(game).class_for(Deviation).takes:
                question["distance"] = 2
            with contextlib.suppress(geom.GeomError):
                found[game, name] = put(frozen_scene(), question)
    return found


def declared(answer):
    """The schema of an answer, from the types of its fields."""
    return {"type": "object", "properties": schemas._fields(type(answer))}


def _python():
    for module, names in (geom, geom.__all__), (geom.games, _documented(geom.games.__all__)):
        for name in names:
            yield f"python {module.__name__}.{name}", "is", "exported"
            # The page shows `question` with no arguments.
            if inspect.isfunction(thing := getattr(module, name)) and name != "question":
                yield from of_signature(f"python {module.__name__}.{name}", thing)
    yield from of_signature("python Verdict", geom.games.Verdict)
    keywords = "ignored_kinds", "ignored_tags", "squadmates", "footprints", "sees_past"
    yield from of_signature("python Blockers", geom.games.Blockers, keywords)
    scene = frozen_scene()
    yield from _members("Scene", scene, [name for name in dir(scene) if name[0] != "_"])
    owners = {
        "Model": scene.models["marine"],
        "Terrain": scene.terrain["barricade"],
        "Region": scene.regions["west"],
        "Opening": scene.openings["gate"],
        "Rules": geom.rules("warzone"),
        "View": geom.games.View,
        "End": End,
    }
    for label, owner in owners.items():
        yield from _members(label, owner, _MEMBERS[label].split())
    yield from _members("Rules", owners["Rules"], QUESTIONS)
    for label, names in _HOOKS.items():
        yield from _members(f"kit {label}", getattr(geom.games, label), names.split())
    yield from _members("kit Formation", Formation, _FORMATION.split())
    yield from _members("kit Pieces", Pieces, _PIECES.split())
    for name in set(_PRICES.split()) & {f.name for f in dataclasses.fields(geom.games.PriceList)}:
        yield f"python kit PriceList.{name}", "is", "a field"
    for name in "Pace", "Cost", "Action", "Barred":
        yield from of_signature(f"python {name}", getattr(geom.games, name))
    yield from of_signature("python Turning", geom.games.Turning, ("when", "sharpest"))
    yield from of_signature("python Leeway", geom.games.Leeway, ("hangs",))
    yield from _members("GeomError", geom.GeomError(""), ["code", "to_dict"])
    yield from _members("sight", answers()["warzone", "sight"].answer, ["close_call", "to_dict"])
    yield from _members("spotting", answers()["eternal-war", "spotting"].answer, ["may_hide"])
    matrix = answers()["warzone", "sight_matrix"].answer
    yield from _members("sight_matrix", matrix, ["sources", "targets"])
    yield from _members("reach", answers()["warzone", "reach"].answer, ["path", "outline"])
    yield from _members("viewshed", answers()["warzone", "viewshed"].answer, ["grid"])


def _documented(names):
    """Those that the page for a new game shows as code, or that its examples use."""
    root = Path(__file__).parents[2]
    page = (root / "docs" / "adding-a-game.md").read_text("utf-8")
    examples = [file.read_text("utf-8") for file in root.glob("examples/sixth_game/*.py")]
    code = " ".join([*re.findall(r"(?s)```.*?```|`[^`]+`", page), *examples])
    return [name for name in names if re.search(rf"(?<![\w.]){name}\b", code)]


def _members(label, owner, names):
    for name in filter(functools.partial(hasattr, owner), names):
        member, subject = getattr(owner, name), f"python {label}.{name}"
        if inspect.isroutine(member) and callable(member):
            yield from of_signature(subject, member)
        else:
            yield subject, "is", "a fact" if inspect.isclass(owner) else _kind(member)


def _kind(value):
    if isinstance(value, np.ndarray):
        return f"{value.ndim}-d array of {value.dtype}"
    return "mapping" if hasattr(value, "keys") else type(value).__name__


def _games():
    for game in _OURS:
        rules, subject = geom.rules(game), f"game {game}"
        effect = rules._own_rulings.get(Effect)
        yield subject, "levels", ", ".join(rules.levels)
        for option in dataclasses.fields(rules):
            yield f"{subject} option {option.name}", "default", json.dumps(option.default)
        yield f"{subject} weapon", "takes", listing(rules.weapon_traits)
        yield f"{subject} manner", "takes", listing(rules.class_for(Movement).manners)
        if effect:
            yield f"{subject} template weapon", "takes", listing(effect.known_traits)
            yield f"{subject} template shape", "takes", listing(effect.named)


def _questions():
    for schema in schemas.question()["oneOf"]:
        yield from of_input(f"question {schema['title']}", schema)
    yield "question any shape", "takes", listing(outlines._KINDS)


def _answers():
    for (game, name), asked in answers().items():
        subject, answer, given = f"answer {game} {name}", asked.answer, asked.to_dict()
        if isinstance(answer, Answer):
            fields = {k: v for k, v in declared(answer)["properties"].items() if k in given}
            notes = {key: fields.pop(key) for key in ("reasons", "warnings") if key in fields}
            yield from of_output(subject, {"properties": fields})
            yield from of_output("answer any", {"properties": notes})
        else:
            yield from of_output(subject, schema_of(given))
        yield from _arrays(f"python {game} {name}", answer)
    for game in _OURS:
        found = geom.rules(game).sight_at(frozen_scene(), "marine", [[4, 4]])
        yield from _members(f"{game} sight_at", found, [n for n in vars(found) if n != "incoming"])
        yield from _members(f"{game} sight_at.incoming", found.incoming, vars(found.incoming))
    yield from of_output("answer survey", schemas._of(Report))
    yield from of_output("answer error", schema_of(geom.GeomError("").to_dict()))


def _arrays(subject, answer):
    for name, value in vars(answer).items():
        if isinstance(value, np.ndarray) and name[0] != "_":
            yield f"{subject}.{name}", "is", _kind(value)


def _codes():
    """From the source, since no one scene calls forth every code."""
    yield f"code error {_OUR_FAULT['error']['code']}", "is", "given"
    makers = {"Reason": ("reason", 0), "Verdict": ("reason", 1)}
    makers |= dict.fromkeys(("Caution", "Slip"), ("warning", 0))
    for file in Path(geom.__file__).parent.rglob("*.py"):
        text = file.read_text("utf-8")
        if not any(word in text for word in (*makers, "code = ")):
            continue
        for node in ast.walk(ast.parse(text)):
            match node:
                case ast.Call(ast.Name(maker), arguments) if maker in makers and arguments:
                    kind, place = makers[maker]
                    if isinstance(code := arguments[place], ast.Constant):
                        yield f"code {kind} {code.value}", "is", "given"
                case ast.Assign([ast.Name("code")], ast.Constant(code)) if code != "error":
                    yield f"code error {code}", "status", str(STATUS.get(code, 422))


def _commands():
    app = cli._app()
    for name in (name for name in app if not name.startswith("-")):
        required = []
        for argument in app[name].assemble_argument_collection():
            is_positional = argument.field_info.kind is inspect.Parameter.POSITIONAL_ONLY
            ways = [f"#{argument.index + 1}"] if is_positional else argument.names
            required += ways[:1] if argument.required else []
            for way in [*ways, *(f"${each}" for each in argument.parameter.env_var or ())]:
                is_switch = bool in (argument.hint, *typing.get_args(argument.hint))
                what = "a switch" if is_switch else "a value"
                yield f"command {name} {way}", "is", argument.name if is_positional else what
                if (default := argument.field_info.default) and default is not inspect._empty:
                    yield f"command {name} {way}", "default", str(default)
        yield f"command {name}", "requires", listing(required)
    with tempfile.TemporaryDirectory() as folder:
        for name, *words in (
            ("check", FROZEN / "scene.yaml"),
            ("maps",),
            ("new", Path(folder, "new.yaml")),
            ("import", FROZEN / "moor.asc", Path(folder, "moor.yaml"), "--height", 4),
        ):
            yield from of_output(f"command {name} --json", schema_of(_printed(name, *words)))


def _printed(*words):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
        cli.main([*map(str, words), "--json"])
    printed = json.loads(out.getvalue())
    assert "error" not in printed
    return printed


def _routes():
    app = make_app(Settings(), threading.Event(), Workers()).app._app.app  # Within middleware.
    for route in app.routes:
        yield from ((f"route {method} {route.path}", "is", "served") for method in route.methods)
    for path, methods in app.openapi()["paths"].items():
        for method, about in methods.items():
            subject = f"route {method.upper()} {path}"
            for body in about.get("requestBody", {}).get("content", {}).values():
                yield from of_input(f"{subject} body", body["schema"])
            for i, (kind, reply) in enumerate(about["responses"]["200"]["content"].items()):
                yield f"{subject} reply", "may be" if i else "is", kind
                yield from of_output(f"{subject} reply", reply["schema"])


def _scene_file():
    yield from of_input("scene", schemas.scene())
    yield "scene tag", "takes", listing(TAGS)
    yield "scene trait", "takes", listing(TRAITS)
    yield "scene bundled", "takes", listing(bundled())
    yield from ((f"scene kind {kind}", "traits", listing(each)) for kind, each in KINDS.items())
