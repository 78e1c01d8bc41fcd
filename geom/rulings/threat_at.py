"""Charges at many positions at once, as arrays."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.core.hooks import vouches
from geom.jit.structs import Records
from geom.jit.threads import spread
from geom.measure.body_batch import BodyBatch, Flags
from geom.measure.gaps import Indices
from geom.moves.search.approaches import close_in
from geom.moves.search.tries import Tries
from geom.rays.shapes import Floats
from geom.referee.arrays import ArrayAnswer
from geom.referee.elsewhere import Elsewhere
from geom.referee.movement import Movement, Order
from geom.rulings import Game, Model, Referee, Scene, lazy
from geom.rulings.charge import Charge, charging
from geom.rulings.route import check_search
from geom.scene.packed.body_arrays import taken
from geom.sight.facts import every_pair

_PROMISE = "forbids_by_melee_alone"
_AWAY = -1000.0, -1000.0, 0.0


class ThreatAt(ArrayAnswer):
    """Positions by other models."""

    charged: NDArray[np.bool_]
    """Whether that model could legally charge the source there."""
    cost: Floats
    """Of such a charge. It is infinite where there is none, and null in JSON."""
    positions: Floats
    """(n, 3): where it would stand."""
    fits: NDArray[np.bool_]
    """(n,): whether it could be put there."""

    def _as_plain(self, names: Iterable[str]) -> dict[str, Any]:
        fields = super()._as_plain(names)
        if "cost" in fields:
            fields["cost"] = np.where(self.charged, self.cost, None).tolist()  # type: ignore[call-overload]
        return fields


class _Threats:
    """The charges at a model that is elsewhere."""

    def __init__(self, elsewhere: Elsewhere, order: Order) -> None:
        self._elsewhere, self._order, self._rules = elsewhere, order, elsewhere.referee.rules

    def costs_to(self, charger: Model) -> Floats:
        """(places,): that of its legal charge, or infinity."""
        elsewhere, model = self._elsewhere, self._elsewhere.model
        costs = np.full(len(elsewhere), np.inf)
        if charger.aboard or "casualty" in model.tags or charger.is_friend(model):
            return costs
        away = self._charge(self._away, charger)
        if not len(places := np.flatnonzero(~away._are_too_far(elsewhere.bodies))):
            return costs
        together, alone = self._by_method(charger, away, places)
        if len(together):
            tries = self._tries(away, taken(elsewhere.bodies, together))
            alone += together[close_in(tries, goes_round=away.goes_round)].tolist()
            costs[together] = tries.costs
        for place in alone:
            charge = self._charge(elsewhere.referee_at(place), charger)
            costs[place] = charge.cost if charge.legal else math.inf
        return costs

    @lazy
    def _away(self) -> Referee:
        """For the table with the model far off, where it is in nobody's way."""
        return self._elsewhere.referee.moved(self._elsewhere.model, _AWAY)

    def _charge(self, referee: Referee, charger: Model) -> Charge:
        rules, models = self._rules, referee.packed.by_id
        movement = rules.class_for(Movement)(referee, models[charger.id], self._order)
        return rules.class_for(Charge)(movement, models[self._elsewhere.model.id])

    def _by_method(
        self, charger: Model, away: Charge, places: Indices
    ) -> tuple[Indices, list[int]]:
        """The places at which only the way is left to find, and those that need a whole ruling.
        At the rest, the charge is banned. One ruling speaks for each group of places."""
        elsewhere, (group, first) = self._elsewhere, self._elsewhere.melees
        if not away._is_plain:
            return places[:0], places.tolist()
        is_by_melee = vouches(type(away), _PROMISE, "_forbids", "_may_pass_over")
        if not (is_by_melee and vars(type(away._movement)).get(_PROMISE)):
            group, first = np.arange(len(elsewhere)) + 1, {p + 1: p for p in places.tolist()}
        together, alone, seat = [places[:0]], [], elsewhere.referee.packed.seats[charger.id]
        for number in set(group[places].tolist()):
            charge = self._charge(elsewhere.referee_at(first[number]), charger) if number else away
            some = places[group[places] == number]
            if not charge._is_plain or charge._target in charge._referee.engaged_with(
                charge._model
            ):
                alone += some.tolist()
            elif not (charge._outright_bans or charge._movement.bans):
                pairs = every_pair([seat], elsewhere.rows[some])
                together.append(
                    some[charge._may_pick(elsewhere.referee.view(elsewhere.batch, pairs, 1))]
                )
        return np.concatenate(together), alone

    def _tries(self, charge: Charge, stand_ins: Records) -> Tries:
        referee = self._away
        batch, first = BodyBatch.of(referee.packed), len(referee.packed.models)

        def touches(bodies: Records, places: Indices) -> Flags:
            rows = first + len(stand_ins) + np.arange(len(bodies))
            pairs = np.column_stack([rows, first + places])
            view = referee.view(batch.joined_by(stand_ins, bodies), pairs, 1)
            return view.outward(self._rules.in_contact(view)).copy()

        check_search(charge._movement)
        return Tries(charge._movement.mover, charge._target, stand_ins, touches)


def ask_threat_at(
    rules: Game,
    scene: Scene,
    source: object,
    positions: ArrayLike,
    *,
    allowance: object,
    others: Iterable[str] | None,
    facings: object,
    threads: int | None,
) -> ThreatAt:
    rules.required(Charge, "threat_at")
    elsewhere = Elsewhere.read(Referee(rules, scene), source, positions, facings, threads)
    chargers, threats = (
        elsewhere.read_others(others),
        _Threats(elsewhere, charging(rules, allowance)),
    )
    cost = np.empty((len(elsewhere), len(chargers)))

    def work(part: slice) -> None:
        for column in range(part.start, part.stop):
            cost[:, column] = threats.costs_to(chargers[column])

    spread(work, len(chargers), 1, threads)
    ids, where = tuple(model.id for model in chargers), elsewhere.positions
    return ThreatAt(ids=ids, charged=cost < np.inf, cost=cost, positions=where, fits=elsewhere.fits)
