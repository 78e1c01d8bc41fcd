"""The pinned surface, as lines of `subject | relation | value`.

A line is never removed: a wider promise stands beside the one that it widens.
To pin what has been added, run `python -m tests.compatibility.pins`.
"""

import sys
from pathlib import Path

from tests.compatibility.surface import today

FILE = Path(__file__).parent / "surface.txt"
HEADING = """\
# The public surface of geom. No line may be removed or changed by hand.
# What a thing `takes` may grow, and what it `requires` may shrink. All else must stay as it is.
# To pin additions: python -m tests.compatibility.pins
"""


def read():
    lines = FILE.read_text("utf-8").splitlines()
    return {tuple(line.split(" | ", 2)) for line in lines if not line.startswith("#")}


def breaks(pinned, found):
    """Each promise that is no longer kept, in words."""
    return [
        f"{subject} | {relation} | was {old}, and is now {found.get((subject, relation), 'gone')}"
        for subject, relation, old in sorted(pinned)
        if not _keeps(relation, old, found.get((subject, relation)))
    ]


def _keeps(relation, old, new):
    if new is None:
        return False
    before, after = (set(value.split(", ")) - {"nothing"} for value in (old, new))
    return {"takes": before <= after, "requires": after <= before}.get(relation, old == new)


def main():
    pinned, found = read(), today()
    if broken := breaks(pinned, found):
        sys.exit("\n".join(["Nothing was pinned, since these are broken:", *broken]))
    added = {(*key, value) for key, value in found.items()} - pinned
    lines = [" | ".join(row) + "\n" for row in sorted(pinned | added)]
    FILE.write_text(HEADING + "".join(lines), "utf-8", newline="\n")
    print(f"Pinned {len(added)} new or wider entries.")


if __name__ == "__main__":
    main()
