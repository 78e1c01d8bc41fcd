"""The kit, and one folder for each game. `words` has what each adds to scenes and questions."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from geom.games.kit import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """The kit loads Numba, which `words` must not, so it is imported on first use."""
        return getattr(importlib.import_module("geom.games.kit"), name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")
