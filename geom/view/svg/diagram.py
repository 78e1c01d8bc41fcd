"""A plan and a side view of a scene and a ruling's marks, as SVG. It needs no OpenGL."""

from collections.abc import Collection
from xml.etree.ElementTree import Element, tostring

from geom.scene.scene import Scene
from geom.view import drapes, palette
from geom.view.evidence import Evidence
from geom.view.marks import STYLES
from geom.view.palette import BACKDROP, FAINT_INK, INK
from geom.view.picture_options import PictureOptions
from geom.view.plan import symbols
from geom.view.plan.plan_types import KeyEntry
from geom.view.svg.annotations import pen
from geom.view.svg.elements import Panel, add, fitted, width_of, wrapped, write
from geom.view.svg.plan import AXIS_ROOM, plan_view, upper_plan, with_axes
from geom.view.svg.recolouring import lighten
from geom.view.svg.section import Cut, side_view
from geom.view.svg.shading import draw_shape, painted

_WIDTH, _MARGIN = 860, 20
_ROOM = _WIDTH - 2 * _MARGIN
_MOST_NOTES = 8


def svg(scene: Scene, evidence: Evidence, options: PictureOptions = PictureOptions()) -> str:
    """The same scene and evidence always give the same text."""
    cut, page = Cut.of(scene, evidence), _Page(evidence.heading)
    plan, in_plan = plan_view(scene, evidence, cut, _ROOM - AXIS_ROOM)
    section, in_section = side_view(scene, evidence, cut, _ROOM)
    page.say(evidence.heading, 20, INK)
    for note in _notes(evidence):
        page.say(note, 13, FAINT_INK)
    page.show([("Plan, north up, in inches", with_axes(plan, scene))])
    layers = drapes.layers(scene, evidence.drape) if evidence.drape else []
    half = _ROOM / 2 - 5 - AXIS_ROOM
    upper = [
        (drapes.caption(n, layer), with_axes(upper_plan(scene, evidence, layer, half), scene))
        for n, layer in enumerate(layers[1:], 1)
    ]
    for n in range(0, len(upper), 2):
        page.show(upper[n : n + 2])
    page.show([("Side view from A to B, in inches", section)])
    _draw_key(page, scene, evidence, in_plan | in_section)
    if options.theme != palette.DARK:
        lighten(
            page.root, [each.colour for each in evidence.drape.legend] if evidence.drape else ()
        )
    return page.text(options.size)


def _notes(evidence: Evidence) -> list[str]:
    more = len(evidence.notes) - _MOST_NOTES
    notes = [evidence.game, *evidence.notes[:_MOST_NOTES]]
    return [*notes, f"And {more} more."] if more > 0 else notes


def _draw_key(page: "_Page", scene: Scene, evidence: Evidence, names: Collection[str]) -> None:
    for swatch in evidence.drape.legend if evidence.drape else ():
        page.key(swatch.name, fill=swatch.colour, stroke=FAINT_INK)
    for role in evidence.key:
        page.key(evidence.meaning(role), is_line=True, **pen(role))
    labelled = {*evidence.key, *(ring.role for ring in evidence.outlines), "measure"}
    for role in dict.fromkeys(lit.role for lit in evidence.lit if lit.role not in labelled):
        page.key(STYLES[role].meaning, fill=STYLES[role].colour)
    treeless = {piece.id for piece in scene.terrain.values() if not piece.solid}
    for name, colour in evidence.ghosts._replace(ids=evidence.ghosts.ids - treeless).legend(scene):
        page.key(name, is_line=False, **painted(symbols.of_ghost(colour)))
    if any(map(palette.is_stand_in, scene.terrain.values())):
        page.key(palette.STAND_IN_MEANING, fill=palette.STAND_IN)
    for entry in symbols.key_to(names):
        page.symbol(entry)
    for name in dict.fromkeys(model.side for model in scene.models.values() if model.side):
        page.key(name, fill=palette.of_side(scene, name), stroke=INK)


class _Page:
    """The SVG document, filled from the top down."""

    def __init__(self, title: str) -> None:
        self.root = Element("svg", xmlns="http://www.w3.org/2000/svg")
        add(self.root, "title").text = fitted(title, 12, _ROOM)
        add(self.root, "rect", width="100%", height="100%", fill=BACKDROP)
        font = "DejaVu Sans, Arial, sans-serif"
        look = {"fill": "none", "fill_rule": "evenodd", "stroke_linejoin": "round"}
        self._body = add(self.root, "g", font_family=font, **look)
        self._y, self._key_x = float(_MARGIN), float(_WIDTH)

    def say(self, text: str, size: int, colour: str) -> None:
        for line in wrapped(text, size, _ROOM):
            write(self._body, (_MARGIN, self._y + size / 2), line, size, colour)
            self._y += 1.45 * size

    def show(self, panels: list[tuple[str, Panel]]) -> None:
        """Side by side, each under its caption."""
        x = float(_MARGIN)
        for caption, panel in panels:
            write(self._body, (x, self._y + 16), caption, 11, FAINT_INK)
            place = f"translate({x:.1f} {self._y + 26:.1f})"
            add(self._body, "g", transform=place).append(panel.element)
            x += panel.width + 10
        self._y += 26 + max(panel.height for _, panel in panels)

    def key(self, name: str, *, is_line: bool = False, **look: object) -> None:
        shape = "h22" if is_line else "m0 -4h22v8h-22z"
        add(self._body, "path", d=f"M{self._name_in_key(name):.1f} {self._y:.1f}{shape}", **look)

    def symbol(self, entry: KeyEntry) -> None:
        swatch = Panel((-1, -0.6, 1, 0.6), 24)
        place = f"translate({self._name_in_key(entry.name):.1f} {self._y - swatch.height / 2:.1f})"
        swatch.element = add(self._body, "g", transform=place)
        for shape in entry.shapes:
            draw_shape(swatch, shape)

    def _name_in_key(self, name: str) -> float:
        """Writes it, and gives the x of the room that is left for its swatch."""
        name = fitted(name, 12, 200)
        if self._key_x + (width := 44 + width_of(name, 12)) > _WIDTH:
            self._key_x, self._y = _MARGIN, self._y + 22
        write(self._body, (self._key_x + 28, self._y), name, 12, FAINT_INK)
        self._key_x += width
        return self._key_x - width

    def text(self, size: tuple[int, ...] | None) -> str:
        """It is scaled to fit any size, and keeps its shape."""
        own = _WIDTH, round(self._y + _MARGIN)
        self.root.attrib |= zip(("width", "height"), map(str, size or own), strict=True)
        self.root.set("viewBox", "0 0 {} {}".format(*own))
        return tostring(self.root, encoding="unicode") + "\n"
