"""Draws the table and its terrain."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pyvista as pv
import shapely

from geom.meshes import primitives
from geom.meshes.footprints import sliced
from geom.rays.shapes import Floats
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain
from geom.view import meshes, palette
from geom.view.vtk import materials
from geom.view.vtk.mat import mat

_LARGE = 30  # Square inches.
GHOST_OPACITY = 0.15
_STRIPE_GAP = 0.6
_OVER_A_DRAPE = "#8d99a3"


def draw_terrain(
    plotter: pv.Plotter,
    scene: Scene,
    *,
    lit: Mapping[str, str],
    ghosts: Collection[str],
    keep_clear: shapely.Geometry,
    is_plain: bool = False,
) -> list[pv.PolyData]:
    """Returns what casts shadows. No token tree is planted on `keep_clear`. If it `is_plain`, an
    area that is painted on the mat is not also drawn as a volume."""
    standing = []
    for piece in scene.terrain.values():
        colour = _colour_of(piece, lit.get(piece.id))
        if piece.solid and piece.id in ghosts:
            is_wood = piece.kind == "woods"  # If it is lit, that is for its area.
            solid = materials.surface(piece.solid.triangles())
            _draw_ghost(plotter, piece, solid, palette.GHOST_TREE if is_wood else colour)
            if not is_wood:
                draw_edges(plotter, solid, palette.GHOST, 0.6)
        elif piece.solid:
            standing.append(solid := materials.surface(piece.solid.triangles()))
            ambient = 0.42 if piece.id in lit else 0.3
            materials.paint(plotter, solid, colour, ambient=ambient, name=actor_name(piece.id))
            _draw_closed_openings(plotter, piece)
            draw_edges(plotter, solid, meshes.EDGE, 0.55)
        elif piece.kind == "woods" and (trees := _trees(piece, keep_clear)):
            _draw_ghost(plotter, piece, trees, palette.GHOST_TREE)
        if piece.solid and palette.is_stand_in(piece):
            _draw_stripes(plotter, piece.solid.triangles())
        is_implied = piece.solid and not piece.form.area  # Its solid shows it well enough.
        is_implied = is_implied or (is_plain and piece.id not in lit and _is_on_the_mat(piece))
        if not is_implied or (piece.id in lit and piece.id in ghosts):
            _draw_area(plotter, piece, colour)
    return standing


def _is_on_the_mat(piece: Terrain) -> bool:
    return bool(piece.area and not piece.is_marker and piece.area.bottom < meshes.FLAT)


def actor_name(piece: str) -> str:
    return f"solid {piece!r}"


def _draw_ghost(plotter: pv.Plotter, piece: Terrain, mesh: pv.PolyData, colour: str) -> None:
    finish: dict[str, Any] = {"opacity": GHOST_OPACITY, "ambient": 0.5}
    if piece.kind == "woods":  # Or the many layers of a wood would add up to a wall.
        finish["culling"] = "back"
    materials.paint(plotter, mesh, colour, name=actor_name(piece.id), **finish)


def _draw_stripes(plotter: pv.Plotter, triangles: Floats) -> None:
    """Slanting lines round a solid."""
    slant = triangles.sum(axis=2)
    count = int(np.clip(np.ptp(slant) / _STRIPE_GAP, 3, 60))
    levels = np.linspace(slant.min(), slant.max(), count + 2)[1:-1]
    ends = np.concatenate([sliced(triangles, slant - level) for level in levels]).reshape(-1, 3)
    if len(ends):
        stripes = pv.line_segments_from_points(ends).tube(radius=0.025, n_sides=4)
        plotter.add_mesh(stripes, color=palette.BACKDROP, lighting=False)


def outline_flat_areas(plotter: pv.Plotter, scene: Scene) -> None:
    """Areas and regions, over a drape, which covers what is painted on the mat."""
    outlines = [(r.footprint, 0.03, palette.of_region(scene, r)) for r in scene.regions.values()]
    for piece in scene.terrain.values():
        if piece.area and not piece.is_marker:
            colour = palette.of_piece(piece) if piece.kind in ("water", "woods") else _OVER_A_DRAPE
            outlines.append((piece.area.outline, piece.area.bottom, colour))
    radius = max(0.045, max(scene.table) / 700)
    for outline, z, colour in outlines:
        if not outline.is_empty:
            ends = primitives.at_height(primitives.edges_of(outline), z + 0.06).reshape(-1, 3)
            rim = pv.line_segments_from_points(ends).tube(radius=radius, n_sides=6)
            plotter.add_mesh(rim, color=colour, lighting=False)


def draw_tabletop(plotter: pv.Plotter, scene: Scene, standing: list[pv.PolyData]) -> None:
    width, depth = scene.table
    top = pv.Plane(center=(width / 2, depth / 2, 0), i_size=width, j_size=depth)
    top.active_texture_coordinates = top.points[:, :2] / scene.table
    texture = pv.Texture(np.asarray(mat(scene, [_triangles(mesh) for mesh in standing])))
    texture.interpolate = True
    plotter.add_mesh(top, texture=texture, lighting=False)
    frame = pv.Box((-0.6, width + 0.6, -0.6, depth + 0.6, -1.2, -0.03))
    materials.paint(plotter, frame, meshes.FRAME)


def _colour_of(piece: Terrain, lit: str | None) -> str:
    """A large piece that is lit is only tinted, or it would outshine the ruling."""
    own = palette.of_piece(piece)
    if lit and piece.footprint.area > _LARGE:
        mixed = np.mean([pv.Color(own).float_rgb, pv.Color(lit).float_rgb], axis=0)
        return pv.Color(mixed.tolist()).hex_rgb
    return lit or own


def _draw_closed_openings(plotter: pv.Plotter, piece: Terrain) -> None:
    for part in meshes.closed_openings(piece):
        materials.paint(plotter, door := materials.surface(part.triangles()), part.colour)
        draw_edges(plotter, door, meshes.EDGE, 0.8)


def _draw_area(plotter: pv.Plotter, piece: Terrain, colour: str) -> None:
    if not (area := piece.area) or area.outline.is_empty or area.top < meshes.FLAT:
        return
    raised = primitives.prism(area.outline, area.top - area.bottom)
    volume = materials.surface(raised + np.array([0, 0, area.bottom + 0.01]))
    materials.paint(plotter, volume, colour, opacity=0.35 if piece.is_marker else 0.13)
    draw_edges(plotter, volume, colour, 0.6)


def draw_edges(plotter: pv.Plotter, mesh: pv.PolyData, colour: str, opacity: float) -> None:
    edges = mesh.extract_feature_edges(
        feature_angle=50, boundary_edges=False, non_manifold_edges=False
    )
    if edges.n_cells:
        plotter.add_mesh(edges, color=colour, opacity=opacity, line_width=2, lighting=False)


def _trees(piece: Terrain, keep_clear: shapely.Geometry) -> pv.PolyData | None:
    firs = [fir.triangles() for fir in meshes.token_trees(piece, keep_clear)]
    return materials.surface(np.concatenate(firs)) if firs else None


def _triangles(mesh: pv.PolyData) -> Floats:
    tiled = mesh.triangulate()
    return np.asarray(tiled.points[tiled.regular_faces], dtype=np.float64)
