"""The marks for where a hostile is put on the track."""

from geom.games.rules import Rules
from geom.view.sketches.sketch import Marks, Sketch, draws


@draws(Rules.placement)
def _placement(s: Sketch) -> Marks:
    assert s.source
    name, location = s.source.name, s.answer.location
    if location is None:
        yield from s.ringed(name, "barred", "on no card")
        return
    has_region = any(region.location == location for region in s.scene.regions.values())
    yield from s.ringed(name, "path", f"to {'card' if has_region else 'space'} {location}")
    yield from s.card(location, "path")
