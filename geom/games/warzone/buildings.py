"""Warzone's rules for buildings, which override its main rules.

Facts about openings have a last axis with one value for each open door, window and hatch.
"""

from collections.abc import Iterator

from geom.games import End, Fact, Pair, Verdict, View, within

VISIBILITY_ARC = 120
SLIT = 1
COMMAND_DISTANCE = 3
LEVEL = 1.5
"""Floors that are no further apart in height are one level."""

_LEVELS = "Buildings, Ranged Combat Between Adjoining Levels"
_COVER = "Buildings, Cover in Buildings"
ACROSS_HATCH = Verdict("clear", "across-hatch", "They touch one hatch, on opposite sides.", _LEVELS)
BESIDE_HATCH = Verdict(
    "blocked", "same-side-of-hatch", "They touch one hatch, but on the same side.", _LEVELS
)
OTHER_AREA = Verdict(
    "blocked",
    "other-area",
    "{target} counts as in another area, and no opening gives sight between the two.",
    "Buildings, Ranged Combat Between Adjacent Areas",
)
AT_SLIT = Verdict("cover", "at-slit", "{target} touches a window of Size 1.", _COVER, modifier=-5)
AT_WINDOW = Verdict("cover", "at-window", "{target} touches a window.", _COVER)
AT_WINDOWS = (AT_SLIT, AT_WINDOW)


def in_view_zone(end: End, size: Fact) -> Fact:
    """Touching the opening, or within its Size in inches of the centre (The View Zone)."""
    return end.openings.touches | ((size > SLIT) & within(end.openings.distance, size))


def in_arc(end: End) -> Fact:
    return within(end.openings.off_axis, VISIBILITY_ARC / 2)


def shuts(view: View) -> Fact:
    """Sight passes a door or window if either model is in its view zone and both are in its arc
    (Ranged Combat Between Adjacent Areas). Hatches have a rule of their own."""
    source, target, size = view.source, view.target, view.openings.size
    in_zone = in_view_zone(source, size) | in_view_zone(target, size)
    return view.openings.is_hatch | ~(in_zone & in_arc(source) & in_arc(target))


def are_shut_apart(view: View) -> Fact:
    """A model is wholly in the area that holds most of its base (Movement Between Adjacent
    Areas), so what sticks out of a door is seen only by the rules for that door."""
    gives_sight = ~shuts(view)

    def is_shut_in(end: End) -> Fact:
        has_a_view = (gives_sight & end.ways_out).any(axis=-1)
        return end.is_walled_in & ~has_a_view

    are_apart = view.source.room != view.target.room
    return are_apart & (is_shut_in(view.source) | is_shut_in(view.target))


def is_between(view: View) -> Fact:
    return view.source.openings.is_in_front != view.target.openings.is_in_front


def at_one_hatch(view: View) -> Fact:
    """Both touch the hatch, one above it and one below."""
    both_touch = view.source.openings.touches & view.target.openings.touches
    return view.openings.is_hatch & both_touch & is_between(view)


def judge_hatches(view: View) -> Iterator[tuple[Fact, Verdict]]:
    yield (at_one_hatch(view) & view.on_opposite_sides).any(axis=-1), ACROSS_HATCH
    yield at_one_hatch(view).any(axis=-1), BESIDE_HATCH


def judge_windows(view: View) -> Iterator[tuple[Fact, Verdict]]:
    """Cover for a model that touches the window through which it is seen. Two models in one area
    are not parted by a window that leads out of it."""
    touches_window = view.openings.is_window & view.target.openings.touches
    at_window = touches_window & is_between(view) & ~shuts(view)
    are_apart = view.source.room != view.target.room

    def at_any(windows: Fact) -> Fact:
        joins_them = (windows & view.joins_their_rooms).any(axis=-1)
        return view.target.is_model & ((windows.any(axis=-1) & are_apart) | joins_them)

    yield at_any(at_window & (view.openings.size == SLIT)), AT_SLIT
    yield at_any(at_window), AT_WINDOW


def in_command(view: View) -> Fact:
    """Both are near an opening that joins their two areas (Command Distance in Buildings)."""
    source, target = view.source.openings, view.target.openings
    are_near = within(source.distance, COMMAND_DISTANCE) & within(target.distance, COMMAND_DISTANCE)
    is_on_its_floor = ~view.openings.is_hatch | is_between(view)  # The street is not the roof.
    return (view.joins_their_rooms & are_near & is_on_its_floor).any(axis=-1)


def areas_of(pair: Pair) -> Iterator[str | None]:
    """For each end, worked out when it is read: a covered area, a building's exposed area, or None
    for the tabletop (Levels and Areas)."""
    for end in pair.source, pair.target:
        yield end.room_name or exposed_area(end.building, end.has_tag("airborne"))


def exposed_area(building: str | None, is_airborne: bool) -> str | None:
    """That of a model which is in no room, within the walls of a building or of none."""
    return f"{building}.exposed" if building and not is_airborne else None


def revealed(pair: Pair) -> list[str]:
    """The covered area that the source is in, and each that it could look into: it is in the view
    zone and the arc of an opening (Concealed Models)."""
    source, openings = pair.source, pair.openings
    found = [own] if (own := source.room_name) else []
    if len(openings):
        at_wall = ~openings.is_hatch & in_view_zone(source, openings.size) & in_arc(source)
        at_hatch = openings.is_hatch & source.openings.touches
        found += pair.rooms_behind((at_wall | at_hatch) & source.ways_out)
    return list(dict.fromkeys(found))
