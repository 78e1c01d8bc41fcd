"""One HTML file that shows the table in 3D in a browser, offline, with a ruling for every pair."""

import base64
import gzip
import html
import json
import re
from importlib.resources import files
from string import Template

from geom.core.collector import collector_paused
from geom.core.errors import printable
from geom.games import registry
from geom.games.rules import Rules
from geom.scene.scene import Scene
from geom.view.evidence import Evidence
from geom.view.marks import STYLES
from geom.view.page.data import Json, table_data
from geom.view.page.rulings import PairRulings, saved_ruling
from geom.view.palette import BACKDROP, FAINT_INK, INK

MOST_MODELS = 150
"""With more, a page holds no pairs: their time and size grow with the square of the number."""

_MODULES = "vectors", "camera", "shaders", "webgl", "painter", "labels", "viewer", "page"
_IMPORT = re.compile(r'^import \{.*\} from "\./\w+\.js";\n', re.MULTILINE)


def page(scene: Scene, evidence: Evidence, rules: Rules | None = None) -> str:
    """Pairs are ruled on under `rules`, or else under the scene's own game."""
    rules = rules or registry.rules(scene.game)
    with collector_paused():
        held = contents(scene, evidence, rules)
    text = json.dumps(held, separators=(",", ":"), allow_nan=False, check_circular=False)
    remarks = [label.text for label in evidence.labels if label.text != label.of]
    return Template(_asset("page.html")).substitute(
        title=_text(" · ".join(filter(None, (scene.name, evidence.game or rules.title)))),
        heading=_text(evidence.heading),
        # The heading and the notes are for a reader with no JavaScript, such as a mail preview.
        notes="".join(f"<p>{_text(note)}</p>" for note in (*evidence.notes, *remarks)),
        about_pairs=_text(_about_pairs(scene, rules, held["ids"])),
        contents=base64.b64encode(gzip.compress(text.encode(), 2, mtime=0)).decode(),
        # A page on disk cannot import a module, so they are joined into one.
        script="\n".join(_IMPORT.sub("", _asset(f"{name}.js")) for name in _MODULES),
        backdrop=BACKDROP,
        ink=INK,
        faint_ink=FAINT_INK,
        warning=STYLES["blocker"].colour,
    )


def contents(scene: Scene, evidence: Evidence, rules: Rules) -> Json:
    """All that the page shows. page.js describes it, as `Contents`."""
    has_pairs = 2 <= len(scene.models) <= MOST_MODELS and "sight" not in rules.no_rule_for
    ids = list(scene.models) if has_pairs else []
    rulings = PairRulings(scene, rules) if ids else None
    return {
        "table": table_data(scene, rules),
        "saved": saved_ruling(scene, evidence),
        "bare": rulings and rulings.bare(),
        "ids": ids,
        "pairs": rulings.every(ids) if rulings else [],
    }


def _about_pairs(scene: Scene, rules: Rules, ids: list[str]) -> str:
    if len(scene.models) > MOST_MODELS:
        return (
            f"This page holds no rulings on pairs, since the table has {len(scene.models):,} "
            f"models. Save it with {MOST_MODELS} or fewer to have them."
        )
    return f"Click a model, then another, for the ruling under {rules.title}." if ids else ""


def _asset(name: str) -> str:
    return (files("geom") / "web" / "viewer" / name).read_text("utf-8")


def _text(words: str) -> str:
    return html.escape(printable(words))
