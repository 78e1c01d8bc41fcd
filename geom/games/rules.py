"""The base of every adapter: it asks the questions, and the adapter holds the rulebook."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.errors import NoRule
from geom.forms import Flag
from geom.games import tables
from geom.games.answers import Caution, Reason
from geom.games.line import Line
from geom.games.rulings import Range, Ranges, Shot, Sight, Verdict
from geom.lazy import lazy
from geom.measure.cast import Cast
from geom.measure.gaps import Indices
from geom.scene.board import Blockers
from geom.scene.scene import Scene, board_of
from geom.sight.pair import Pair
from geom.sight.view import Fact, View


@dataclass(frozen=True, kw_only=True)
class Rules:
    """One game's rules. Get them from `geom.rules`. The dataclass fields are its options.

    A `source` or `target` is a model's id or a spot.
    """

    title: ClassVar[str]
    levels: ClassVar[tuple[str, ...]]
    """The levels of sight, from clear to blocked."""
    modifiers: ClassVar[Mapping[str, int]] = {}
    """To hit, at each level that has one."""
    bands: ClassVar[Ranges] = {}
    """Range bands, if the game has the same ones for every weapon."""
    measuring: ClassVar[Reason] = Reason(
        "base-to-base", "Measured between the nearest base edges.", ""
    )
    sight_ruling: ClassVar[type[Sight]] = Sight
    range_ruling: ClassVar[type[Range]] = Range
    shot_ruling: ClassVar[type[Shot] | None] = None

    models_block: Flag = True

    # What an adapter says.

    def blockers(self) -> Blockers:
        """Which things block sight. The option `models_block` is applied afterwards."""
        return Blockers()

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        """Conditions and their verdicts, in order. The first that holds decides; end with True."""
        raise NotImplementedError

    def distance(self, view: View) -> Fact:
        """The range from source to target."""
        return view.straight

    def in_contact(self, view: View) -> Fact:
        return view.bases_touch

    def cautions(self, scene: Scene) -> Iterable[Caution]:
        """What this game needs that the scene leaves out, for `geom check`."""
        return ()

    def arrays(self, view: View) -> dict[str, Fact]:
        """The game's own arrays for `sight_matrix` and `sight_at`."""
        return {}

    # What a caller asks.

    def line(self, scene: Scene, source: object, target: object) -> Line:
        """What terrain lies between two points. It is the same in every game."""
        return Line(scene, source, target)

    def sight(self, scene: Scene, source: object, target: object) -> Sight:
        """Whether the source sees the target, and in what cover."""
        return self.sight_ruling(self, scene, self._pair(scene, source, target))

    def range(
        self, scene: Scene, source: object, target: object, *, ranges: Ranges | None = None
    ) -> Range:
        """How far it is from source to target, and in which of a weapon's `ranges`."""
        return self.range_ruling(self, scene, self._pair(scene, source, target), ranges)

    def shot(
        self, scene: Scene, source: object, target: object, *, ranges: Ranges | None = None
    ) -> Shot:
        """Whether the source may shoot the target, and at what modifier."""
        if self.shot_ruling is None:
            raise self._no_rule("shot")
        return self.shot_ruling(self, scene, self._pair(scene, source, target), ranges)

    def sight_matrix(self, scene: Scene, *, threads: int | None = None) -> tables.SightArrays:
        """`sight` for all pairs, as (n, n) arrays. Rows are sources, in the scene's order."""
        return tables.sight_matrix(self, scene, threads)

    def sight_at(
        self,
        scene: Scene,
        model: str,
        positions: ArrayLike,
        *,
        others: Iterable[str] | None = None,
        threads: int | None = None,
    ) -> tables.SightAt:
        """What if the model stood at each of (n, 2) or (n, 3) positions: (n, others) arrays."""
        return tables.sight_at(self, scene, model, positions, others, threads)

    def _no_rule(self, question: str) -> NoRule:
        return NoRule(f'{self.title} has no rule for "{question}". Ask it under another game.')

    @lazy
    def _blockers(self) -> Blockers:
        blockers = self.blockers()
        return blockers if self.models_block else blockers._replace(models=False)

    def _pair(self, scene: Scene, source: object, target: object) -> Pair:
        return Pair(board_of(scene), self._blockers, source, target)

    def _view(self, cast: Cast, pairs: Indices, threads: int | None) -> View:
        return View(cast, self._blockers, pairs, threads)

    def _levels(self, view: View) -> NDArray[np.int8]:
        """(pairs, 2): the index of each level, there and back."""
        levels = np.zeros(view.pairs.shape, np.int8)
        for holds, verdict in reversed(list(self.judge(view))):
            np.copyto(levels, self.levels.index(verdict.level), where=holds)
        return levels
