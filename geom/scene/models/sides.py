"""Sides and units are matched by name, so one typed two ways would turn a friend into an enemy."""

import functools
import unicodedata
from collections.abc import Iterable

from geom.core.errors import BadValue, inside, quote
from geom.core.parsing import folded
from geom.scene.models.model import ModelForm
from geom.scene.region import RegionForm

_Spellings = dict[tuple[str | None, ...], str]


def refuse_near_misses(
    old: Iterable[ModelForm | RegionForm],
    models: Iterable[ModelForm],
    regions: Iterable[RegionForm],
) -> None:
    """Refuse a new side or unit that differs from another only in letter case, spacing or such."""
    seen: _Spellings = {}
    added: dict[str, Iterable[ModelForm | RegionForm]] = {"models": models, "regions": regions}
    for form in old:
        _note(form, seen)
    for key, new in added.items():
        for number, form in enumerate(new):
            with inside(key, number):
                _note(form, seen)


def _note(form: ModelForm | RegionForm, seen: _Spellings) -> None:
    unit = form.unit if isinstance(form, ModelForm) else None
    for key, name, within in ("side", form.side, None), ("unit", unit, form.side):
        if name and (first := seen.setdefault((key, within, _gist(name)), name)) != name:
            raise BadValue(
                f"{quote(name)} is nearly the {key} {quote(first)}. "
                "Type them exactly alike, or rename one.",
                key,
            )


@functools.lru_cache(maxsize=1024)
def _gist(name: str) -> str:
    return folded(unicodedata.normalize("NFKC", name).casefold()).strip('."\u201c\u201d')
