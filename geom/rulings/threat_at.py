"""Charges at many positions at once, as arrays."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.jit.structs import Records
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
        elsewhere, costs = self._elsewhere, np.full(len(self._elsewhere), np.inf)
        if (
            charger.aboard
            or "casualty" in elsewhere.model.tags
            or charger.is_friend(elsewhere.model)
        ):
            return costs
        charge = self._charge(self._away, charger)
        mover, bodies = charge._movement.mover, elsewhere.bodies
        bases = mover.body["reach"] + bodies["reach"] + self._rules.widest_contact
        gaps = np.hypot(*(bodies["at"][:, :2] - mover.start[:2]).T) - bases
        if not len(places := np.flatnonzero(gaps <= mover.furthest)):
            return costs
        is_alone = np.full(len(places), not charge._is_plain) | self._meets(charger, places)
        alone = places[is_alone].tolist()
        if len(places := self._not_banned(charger, charge, places[~is_alone])):
            tries = self._tries(charge, taken(bodies, places))
            alone += places[close_in(tries, goes_round=charge.goes_round)].tolist()
            costs[places] = tries.costs
        for place in alone:
            single = self._charge(elsewhere.referee_at(place), charger)
            costs[place] = single.cost if single.legal else math.inf
        return costs

    @lazy
    def _away(self) -> Referee:
        """For the table with the model far off, where it is in nobody's way."""
        return self._elsewhere.referee.moved(self._elsewhere.model, _AWAY)

    def _charge(self, referee: Referee, charger: Model) -> Charge:
        rules, models = self._rules, referee.packed.by_id
        movement = rules.class_for(Movement)(referee, models[charger.id], self._order)
        return rules.class_for(Charge)(movement, models[self._elsewhere.model.id])

    def _meets(self, charger: Model, places: Indices) -> Flags:
        """Whether the two are in close combat already, at each place."""
        (group, first), met = self._elsewhere.melees, []
        for number in set(group[places].tolist()) - {0}:
            referee = self._elsewhere.referee_at(first[number])
            engaged = referee.engaged_with(referee.packed.by_id[charger.id])
            met += [number] * any(each.id == self._elsewhere.model.id for each in engaged)
        return np.isin(group[places], met)

    def _not_banned(self, charger: Model, away: Charge, places: Indices) -> Indices:
        elsewhere, (group, first) = self._elsewhere, self._elsewhere.melees
        if not away.forbids_by_melee_alone:
            each = (self._charge(elsewhere.referee_at(place), charger) for place in places.tolist())
            return places.compress([not charge._is_banned for charge in each])
        kept, seat = [places[:0]], elsewhere.referee.packed.seats[charger.id]
        for number in set(group[places].tolist()):
            charge = self._charge(elsewhere.referee_at(first[number]), charger) if number else away
            if not (charge._outright_bans or any(charge._movement.forbids())):
                some = places[group[places] == number]
                pairs = every_pair([seat], elsewhere.rows[some])
                view = elsewhere.referee.view(elsewhere.batch, pairs, elsewhere.threads)
                kept.append(some[charge._may_pick(view)])
        return np.concatenate(kept)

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
    for column, charger in enumerate(chargers):
        cost[:, column] = threats.costs_to(charger)
    ids, where = tuple(model.id for model in chargers), elsewhere.positions
    return ThreatAt(ids=ids, charged=cost < np.inf, cost=cost, positions=where, fits=elsewhere.fits)
