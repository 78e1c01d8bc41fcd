"""Finds the way that each model of a unit is to follow, over as many turns as it takes."""

from collections.abc import Iterable

from geom.moves.trace import Trace
from geom.referee.movement import Movement, Order
from geom.referee.referee import living
from geom.rulings import Model, Referee
from geom.rulings.advance import OwnWay
from geom.rulings.route import Route
from geom.rulings.unit_goals import Goals, goals_of


def ways_to(
    referee: Referee, unit: list[Model], order: Order, target: object
) -> dict[Model, OwnWay]:
    """For each of its models, less casualties if any live. None of them is in the way."""
    order = order._replace(is_a_march=True)
    named = [model for model in referee.packed.models if model.id == target]
    alone = {model: _among(referee, named, model, order) for model in living(unit) or unit}
    ways, lost = dict[Model, OwnWay](), [*alone]
    for goals in goals_of(referee, alone, target):
        ways |= _searched(alone, {model: goals[model] for model in lost if model in goals})
        if not (lost := [m for m in lost if m not in ways or not ways[m].way.arrives]):
            break
    others = [model for model in referee.packed.models if model not in unit]
    ways = {model: ways[model].or_after(ways.values()) for model in alone}
    return {model: _round(referee, others, named, way) for model, way in ways.items()}


def _searched(alone: dict[Model, Movement], goals: Goals) -> dict[Model, OwnWay]:
    """To prove that there is no way takes long. So the furthest, whose search is the widest,
    goes first, and speaks for those like it that can walk straight to it."""
    straight = {model: Route.straight_to(alone[model], goal) for model, goal in goals.items()}
    ways: dict[Model, OwnWay] = {}
    for model in sorted(goals, key=lambda model: -straight[model].trace.plan):
        movement, way = alone[model], straight[model]
        alike = (ways[m] for m in ways if _are_alike(m, model) and not alone[m].bans)
        if way.arrives or not any(each.is_lost_with(movement) for each in alike):
            way = Route.to(movement, goals[model])._way
        ways[model] = OwnWay(movement, goals[model], way)
    return ways


def _round(referee: Referee, others: list[Model], named: list[Model], own: OwnWay) -> OwnWay:
    """If other units bar its way within one move, a way round them, if there is any. Those that
    stand at its end do not count, since it is to get as near as it can."""
    if not own.way.arrives:
        return own
    at_the_end = referee.touching_from(own.way.trace.end)
    crowd = [*named, *(model for model in others if model not in at_the_end)]
    movement = _among(referee, crowd, own.movement.model, own.movement.order)
    trace = Trace.fitted(movement.mover, own.way.path)
    met = (each.along for each in trace.incidents if isinstance(each.by, Model))
    if not trace.is_barred or min(met, default=0.0) > movement.mover.furthest:
        return own
    way = Route.to(movement, own.target)._way
    return OwnWay(movement, own.target, way) if way.arrives else own


def _among(referee: Referee, others: Iterable[Model], model: Model, order: Order) -> Movement:
    """With no models about but those, and wrecks."""
    packed, kept = referee.packed, {model, *others}
    gone = (m.id for m in packed.listed if not (m in kept or packed.stance.is_wreck(m)))
    fewer = Referee(referee.rules, referee.scene._without(gone))
    return referee.rules.class_for(Movement).of(fewer, model, order)


def _are_alike(a: Model, b: Model) -> bool:
    return (a.base, a.size, a.tags - {"leader"}) == (b.base, b.size, b.tags - {"leader"})
