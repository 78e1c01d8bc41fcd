"""Short ways to set out a table on which two rules meet."""

import geom
from tests.support import table


def red(name, *at, **more):
    return {"id": name, "side": "red", "at": list(at), **more}


def blue(name, *at, **more):
    return red(name, *at, **more) | {"side": "blue"}


def house(x, y=10, side=6, **more):
    return {"id": "house", "at": [x, y], "building": {"size": [side, side], **more}}


def strip(name, west, east, height=0.05, **more):
    outline = [[west, 0], [east, 0], [east, 48], [west, 48]]
    return {"id": name, "area": {"outline": outline, "height": height}, **more}


def asker(game):
    """A function from terrain, models, a question's name and its arguments, to the answer."""

    def ask(terrain, models, question, *given, **more):
        return getattr(geom.rules(game), question)(table(terrain, models), *given, **more)

    return ask


def codes(ruling):
    return [reason.code for reason in ruling.reasons]
