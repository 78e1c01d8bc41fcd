"""What Warsurge's passengers can do from their transports."""

from geom.games import Model, Referee


def fires_from(referee: Referee, model: Model, *, may_nest: bool) -> Model | None:
    """The model on the table that it attacks from: itself, or a transport with fire points. Every
    transport round it needs them (6.8 Fire Points)."""
    transports = referee.transports_of(model)
    if len(transports) > 1 and not may_nest:
        return None
    return [model, *transports][-1] if all("fire-points" in t.tags for t in transports) else None
