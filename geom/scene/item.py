"""What pieces, models and regions have in common."""

import copy
from typing import Any, Generic, NoReturn, TypeVar

from geom.core.lazy import without_lazy
from geom.core.parsing import Form, Text
from geom.scene.extra import Extra


class ItemForm(Form):
    id: Text
    extra: Extra | None = None


F = TypeVar("F", bound=ItemForm)


class Frozen:
    """Attributes are set once, by `_set`, and lazy ones are left out of pickles."""

    __getstate__ = without_lazy

    def _set(self, **attributes: object) -> None:
        vars(self).update(attributes)

    def _refuse(self, name: str, *value: object) -> NoReturn:
        raise AttributeError(f"cannot change {name}: use scene.move, add or remove for a new scene")

    __setattr__ = __delattr__ = _refuse


class Item(Frozen, Generic[F]):
    id: str
    form: F

    @property
    def extra(self) -> dict[str, Any]:
        """A copy of what the scene file keeps here for other tools."""
        return copy.deepcopy(self.form.extra or {})

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id!r}>"
