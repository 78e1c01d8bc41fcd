"""A stored scene with its history, in which each editor takes back their own changes."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from geom.core.errors import BadValue, GeomError, quote
from geom.core.tolerances import CONTACT
from geom.games.check import cautions
from geom.games.registry import rules
from geom.scene.editing.changing import LISTS
from geom.scene.editing.counters import place_of
from geom.scene.item import ItemForm
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.scene import Scene, form_of, packed_scene
from geom.scene.terrain import TerrainForm
from geom.scene.trusted_files import unfenced
from geom.server.source_files import OldIds, Source

UNDO_STEPS = 100
_NONE: OldIds = MappingProxyType({})

Editor = str | None
"""The name that a caller gives itself. One that gives none shares everybody's history."""

_TOGETHER = {"at", "rests_on", "aboard"}, {*TerrainForm.solid_keys(), "area"}
"""Fields that only make sense with each other: a place, and a shape."""
_LABELS = {"side", "unit", "tags", "extra"}
_SETTINGS = {"table": "the table's size", "extra": "the table's extra data"}


class Overtaken(BadValue):
    """A change cannot be taken back, since another has been made on top of it."""


class Edit(NamedTuple):
    """Neither state has a history of its own."""

    editor: Editor
    before: "Stored"
    after: "Stored"
    renamed: OldIds

    @property
    def is_of_another_table(self) -> bool:
        return self.before.table != self.after.table


class Stored(NamedTuple):
    scene: Scene
    revision: int
    """One more after each write. A bundled table's is 0."""
    source: Source = Source()
    old_ids: OldIds = _NONE
    table: int = 0
    """The revision at which this table was opened in place of another."""
    downloaded: Scene | None = None
    past: tuple[Edit, ...] = ()
    future: tuple[Edit, ...] = ()
    """What undo and redo would take back, the next one last. An undo is itself an edit."""

    def followed_by(
        self, scene: Scene, editor: Editor, source: Source | None = None, renamed: OldIds = _NONE
    ) -> "Stored":
        """`renamed` gives the old id for each new one. A write that changes nothing leaves nothing
        to undo."""
        old_ids = _with_renaming({} if source else self.old_ids, renamed)
        new = self._replace(scene=scene, revision=self.revision + 1, old_ids=old_ids)
        new = new._replace(source=source or self.source)
        if is_same(scene, self.scene):
            return new
        new = new._replace(table=new.revision if source else self.table)
        future = tuple(each for each in self.future if editor and each.editor not in (editor, None))
        return new._replace(past=self._with_edit(self.past, editor, new, renamed), future=future)

    def undone(self, editor: Editor) -> "Stored":
        new, renamed = self._taking_back(last_of(self.past, editor), "undo")
        return new._replace(future=self._with_edit(new.future, editor, new, renamed))

    def redone(self, editor: Editor) -> "Stored":
        new, renamed = self._taking_back(last_of(self.future, editor), "redo")
        return new._replace(past=self._with_edit(new.past, editor, new, renamed))

    def forgetting(self, edit: Edit | None) -> "Stored":
        past, future = (tuple(e for e in es if e is not edit) for es in (self.past, self.future))
        return self._replace(past=past, future=future)

    def _taking_back(self, edit: Edit | None, verb: str) -> tuple["Stored", OldIds]:
        """Also what that renames."""
        if not edit:
            raise BadValue(f"there is nothing to {verb}.")
        if self.table != edit.after.table:
            raise Overtaken("another player has opened another table since.")
        scene, was = _without(self.scene, edit), edit.before
        new = self.forgetting(edit)._replace(scene=scene, revision=self.revision + 1)
        if edit.is_of_another_table:
            return new._replace(source=was.source, old_ids=was.old_ids, table=was.table), _NONE
        renamed = {old: name for name, old in edit.renamed.items()}
        old_ids = _with_renaming(self.old_ids, renamed)
        if was.source is self.source:  # A removed item's id may since have been given to another.
            back = _ids(was.scene) - _ids(edit.after.scene) - renamed.keys()
            old_ids = {**old_ids, **{name: was.old_ids.get(name, name) for name in back}}
        return new._replace(old_ids=old_ids), renamed

    def _with_edit(
        self, edits: Sequence[Edit], editor: Editor, new: "Stored", renamed: OldIds
    ) -> tuple[Edit, ...]:
        before, after = (s._replace(scene=_lean(s.scene), past=(), future=()) for s in (self, new))
        return (*edits, Edit(editor, before, after, renamed))[-UNDO_STEPS:]


def _with_renaming(old_ids: OldIds, renamed: OldIds) -> OldIds:
    kept = {name: old for name, old in old_ids.items() if name not in renamed.values()}
    return kept | {name: old_ids.get(old, old) for name, old in renamed.items()}


def _ids(scene: Scene) -> set[str]:
    return {name for key in LISTS for name in getattr(scene, key)}


def last_of(edits: Sequence[Edit], editor: Editor) -> Edit | None:
    return next((each for each in reversed(edits) if editor in (None, each.editor)), None)


def is_same(a: Scene, b: Scene | None) -> bool:
    return a is b or (b is not None and vars(form_of(a)) == vars(form_of(b)))


def _lean(scene: Scene) -> Scene:
    """The scene without what its questions have cached."""
    packed = packed_scene(scene)
    return scene._with(_packed=PackedScene(packed.terrain, packed.listed, packed.regions))


def _without(scene: Scene, edit: Edit) -> Scene:
    """The scene with just what the edit changed put back, by item and by field."""
    if is_same(scene, edit.after.scene):
        return edit.before.scene
    if edit.is_of_another_table:
        raise _changed_since("the table")
    now, before, after = (
        vars(form_of(each)) for each in (scene, edit.before.scene, edit.after.scene)
    )
    changes = {}
    for key in [key for key in now if before[key] != after[key]]:
        if key in LISTS:
            changes[key] = _items_back(now[key], before[key], after[key])
        elif now[key] in (before[key], after[key]):
            changes[key] = before[key]
        else:
            raise _changed_since(_SETTINGS.get(key, f"the table's {key}"))
    form = form_of(scene).model_copy(update=changes)
    try:
        with unfenced():  # Each of its files has been let in already.
            new = Scene(form)
    except GeomError as error:
        match error.steps:
            case (str(key), int(index), *_) if key in LISTS:
                raise _would_not_fit(quote(getattr(form, key)[index].id)) from None
        raise _would_not_fit("it") from None
    _refuse_upsets(scene, new, edit)
    return new


def _refuse_upsets(scene: Scene, new: Scene, edit: Edit) -> None:
    """What others have put down since must not drop, rise or get a warning."""
    game = rules(scene.game)
    had, gets = ({(s.id, s.code) for s in cautions(each, game)} for each in (scene, new))
    warned = {name for name, _ in gets - had}
    for key in LISTS:
        seen, kept = getattr(edit.after.scene, key), getattr(new, key)
        for name, item in getattr(scene, key).items():
            theirs = _differences(seen[name].form, item.form) if name in seen else {"at"}
            if theirs - _LABELS and name in kept and kept[name].form == item.form:
                rise = _height_of(name, new) - _height_of(name, scene)
                if name in warned or ("at" in theirs and abs(rise) > CONTACT):
                    raise _would_not_fit(quote(name))


def _differences(a: ItemForm, b: ItemForm) -> set[str]:
    return {key for key, value in vars(a).items() if value != vars(b)[key]}


def _height_of(name: str, scene: Scene) -> float:
    if region := scene.regions.get(name):
        return place_of(scene, region)[2] if region.is_counter else 0.0
    return (scene.terrain[name].at if name in scene.terrain else scene.position(name))[2]


def _would_not_fit(thing: str) -> Overtaken:
    return Overtaken(f"{thing} would no longer fit what another player has done since.")


def _items_back(*lists: Sequence[ItemForm]) -> tuple[ItemForm, ...]:
    """One that comes back follows the item that it used to."""
    now, before, after = ({form.id: form for form in forms} for forms in lists)
    items: dict[str, ItemForm | None] = {**now}
    for name in before | after:
        if before.get(name) != after.get(name):
            items[name] = _item_back(name, now.get(name), before.get(name), after.get(name))
    order, place = list(now), 0
    for name in before:
        if name in now:
            place = order.index(name) + 1
        elif items.get(name):
            order.insert(place, name)
            place += 1
    return tuple(form for name in order if (form := items[name]))


def _item_back(
    name: str, now: ItemForm | None, before: ItemForm | None, after: ItemForm | None
) -> ItemForm | None:
    if now == after or (now and now == before):
        return before
    if not (now and before and after):
        raise _changed_since(quote(name), "changed" if now else "removed or renamed")
    keys = _differences(before, after)
    keys = keys.union(*(group & vars(before).keys() for group in _TOGETHER if group & keys))

    def fields(form: ItemForm) -> dict[str, Any]:
        return {key: vars(form)[key] for key in keys}

    if fields(now) not in (fields(before), fields(after)):
        raise _changed_since(quote(name))
    return now.model_copy(update=fields(before))


def _changed_since(thing: str, verb: str = "changed") -> Overtaken:
    return Overtaken(f"another player has {verb} {thing} since.")
