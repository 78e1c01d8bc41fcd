"""What a player calls a piece."""

from geom.scene.terrain import Terrain

_NAMED_FOR_THEIR_SOLID = "stairs", "ramp", "bridge", "building", "ruin", "wall", "trees"


def title_of(piece: Terrain) -> str:
    """Such as "stairs", "water" or "box". Stairs are of the kind `hill`, but nobody says so."""
    solid = piece.form.solid_key
    is_plain = piece.kind in ("hard", "soft")
    if is_plain or (solid in _NAMED_FOR_THEIR_SOLID and not piece.is_marker):
        return solid or "area"
    return piece.kind
