"""What Warsurge's passengers can do from their transports."""

from geom.games import Fact, Model, Referee, View, either


def fires_from(referee: Referee, model: Model, *, may_nest: bool) -> Model | None:
    """The model on the table that it attacks from: itself, or a transport with fire points. Every
    transport round it needs them (6.8 Fire Points)."""
    transports = referee.transports_of(model)
    if len(transports) > 1 and not may_nest:
        return None
    return [model, *transports][-1] if all("fire-points" in t.tags for t in transports) else None


def range_from_fire_points(view: View) -> Fact:
    """From the hull at ground level, and so in plan (5.3). A flyer has no ground level."""
    return either(view.has_flyer, view.straight, view.horizontal)


def fight_inside(one: Model, other: Model) -> bool:
    """Enemies that are aboard one transport are in a melee (10.2 Interacting with Terrain)."""
    return one.aboard is not None and one.aboard == other.aboard and not one.is_friend(other)
