"""Limits on input, set well above real use (docs/limits.md). Past one, the refusal is quick."""

from geom.core.errors import TooLarge

SCENE_BYTES = 64 << 20
MESH_BYTES = 1 << 30
ZIP_BYTES = 2 << 30
"""Of a zip that holds a scene, and of all of its files unpacked."""
BODY_BYTES = 16 << 20
ANSWER_BYTES = 256 << 20
VALUES = 2_000_000
"""In a YAML file with its aliases spelt out, and in one `extra`."""
NESTING = 64
TRIANGLES = 20_000_000
"""In a scene, counting the copies of a mesh once."""
PIECES = 20_000
MODELS = 2_000
REGIONS = 2_000
CORNERS = 100_000
"""Of one outline."""
CARVED_CORNERS = 10_000
"""Of one wall, building or ruin, counted again on each floor."""
HILL_CORNERS = 1_000
OPENINGS = 1_000
"""Of one piece: each of doors, windows, hatches and inner walls."""
CELLS = 1_000_000
SIGHTINGS = 5_000_000
"""Sources times places in a viewshed, or positions times models in a question from JSON."""
HEIGHTS = 4_200_000
"""Cells of a heightmap: 2,049 x 2,049 will do."""
PATH_INCHES = 1_000
SEARCH_INCHES = 120
"""The allowance of all its actions, in a search for routes."""
SEARCH_CELLS = 250_000
"""Within that distance of the model."""
QUESTIONS = 10_000
"""In one request."""
STORED_SCENES = 256
FORMATION = 500
"""Models that are given places at once."""


def check(count: float, most: int, what: str, remedy: str, *steps: str | int) -> None:
    if count > most:
        raise TooLarge(f"{count:,.0f} {what} is over the limit of {most:,}. {remedy}", *steps)
