"""A stored scene with its history, in which each editor takes back their own changes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from geom.core.errors import BadValue, GeomError, quote
from geom.scene.item import ItemForm
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.scene import Scene, form_of, packed_scene
from geom.scene.terrain import TerrainForm
from geom.scene.trusted_files import unfenced
from geom.server.source_files import Source

UNDO_STEPS = 100

Editor = str | None
"""The name that a caller gives itself. One that gives none shares everybody's history."""

_LISTS = "terrain", "models", "regions"
_TOGETHER = {"at", "rests_on", "aboard"}, {*TerrainForm.solid_keys(), "area"}
"""Fields that only make sense with each other: a place, and a shape."""
_SETTINGS = {"table": "the table's size", "extra": "the table's extra data"}


class Overtaken(BadValue):
    """A change cannot be taken back, since another has been made on top of it."""


class Edit(NamedTuple):
    editor: Editor
    before: Scene
    after: Scene
    replaced: Source | None
    """The source of `before`, if `after` is from another."""


class Stored(NamedTuple):
    scene: Scene
    revision: int
    """One more after each write. A bundled table's is 0."""
    source: Source = Source()
    downloaded: Scene | None = None
    past: tuple[Edit, ...] = ()
    future: tuple[Edit, ...] = ()
    """What undo and redo would take back, the next one last. An undo is itself an edit."""

    def followed_by(self, scene: Scene, editor: Editor, source: Source | None = None) -> "Stored":
        """A write that changes nothing leaves nothing to undo."""
        new, edit = self._becoming(scene, editor, source)
        if is_same(scene, self.scene):
            return new
        future = tuple(each for each in self.future if editor and each.editor not in (editor, None))
        return new._replace(past=(*self.past, edit)[-UNDO_STEPS:], future=future)

    def undone(self, editor: Editor) -> "Stored":
        new, edit = self._taking_back(last_of(self.past, editor), editor, "undo")
        return new._replace(future=(*new.future, edit)[-UNDO_STEPS:])

    def redone(self, editor: Editor) -> "Stored":
        new, edit = self._taking_back(last_of(self.future, editor), editor, "redo")
        return new._replace(past=(*new.past, edit)[-UNDO_STEPS:])

    def forgetting(self, edit: Edit | None) -> "Stored":
        past, future = (tuple(e for e in es if e is not edit) for es in (self.past, self.future))
        return self._replace(past=past, future=future)

    def _taking_back(self, edit: Edit | None, editor: Editor, verb: str) -> tuple["Stored", Edit]:
        if not edit:
            raise BadValue(f"there is nothing to {verb}.")
        return self.forgetting(edit)._becoming(_without(self.scene, edit), editor, edit.replaced)

    def _becoming(
        self, scene: Scene, editor: Editor, source: Source | None
    ) -> tuple["Stored", Edit]:
        new = self._replace(scene=scene, revision=self.revision + 1, source=source or self.source)
        return new, Edit(editor, _lean(self.scene), _lean(scene), source and self.source)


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
    if is_same(scene, edit.after):
        return edit.before
    now, before, after = (vars(form_of(each)) for each in (scene, edit.before, edit.after))
    changes = {}
    for key in [key for key in now if before[key] != after[key]]:
        if key in _LISTS:
            changes[key] = _items_back(now[key], before[key], after[key])
        elif now[key] in (before[key], after[key]):
            changes[key] = before[key]
        else:
            raise _changed_since(_SETTINGS.get(key, f"the table's {key}"))
    form = form_of(scene).model_copy(update=changes)
    try:
        with unfenced():  # Each of its files has been let in already.
            return Scene(form)
    except GeomError as error:
        match error.steps:
            case (str(key), int(index), *_) if key in _LISTS:
                name = quote(getattr(form, key)[index].id)
                raise Overtaken(f"{name} would no longer fit what has been done since.") from None
        raise Overtaken("it would no longer fit what has been done since.") from None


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
    if now in (before, after):
        return before
    if not (now and before and after):
        raise _changed_since(quote(name), "changed" if now else "removed")
    keys = {key for key, value in vars(before).items() if value != vars(after)[key]}
    keys = keys.union(*(group & vars(before).keys() for group in _TOGETHER if group & keys))

    def fields(form: ItemForm) -> dict[str, Any]:
        return {key: vars(form)[key] for key in keys}

    if fields(now) not in (fields(before), fields(after)):
        raise _changed_since(quote(name))
    return now.model_copy(update=fields(before))


def _changed_since(thing: str, verb: str = "changed") -> Overtaken:
    return Overtaken(f"another player has {verb} {thing} since.")
