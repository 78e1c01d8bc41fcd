"""Whether a move takes a body through a solid: slow, plain, and sharing no code with the sweep.

It puts the body down all along the move's track, and clips each raw triangle to it.
"""

import math
from itertools import pairwise

import numba
import numpy as np

STEP = 0.05
"""No part of the body goes further than this from one pose to the next."""
SLACK = 0.045
"""How far a solid may reach into the body: contact, and as much again between two looks."""
CORE = 0.1
"""The radius and half the height of what must be clear where a rule lets a model squeeze by."""


class Oracle:
    def __init__(self, scene, ignored=()):
        """`ignored` are the kinds that the game lets the model through."""
        self.scene = scene
        solid = [p for p in scene.terrain.values() if p.solid and p.is_obstacle]
        self.pieces = [piece for piece in solid if piece.kind not in ignored]
        each = [piece.solid.triangles() for piece in self.pieces]
        self.triangles = np.concatenate([np.empty((0, 3, 3)), *each])
        self.owners = np.repeat(np.arange(len(each)), [len(faces) for faces in each])
        self.low, self.high = self.triangles.min(axis=1), self.triangles.max(axis=1)

    def leak(self, move, height, names_a_window=False):
        """The id of a piece that a body of that height goes through and the pose there, or None."""
        mover, track = move._trace.mover, move._trace.track
        assert np.allclose(track["at"][0, :2], move.start[:2])
        assert np.allclose(track["at"][-1], move.path[-1])
        base = mover.model.base
        radius = math.hypot(base.length, base.width) / 2
        angles = np.arctan2(track["heading"][:, 1], track["heading"][:, 0])
        poses = _poses(track["at"], angles, radius * (base.shape != "round"), mover.flies)
        squeezes = np.zeros(len(poses), bool)
        if mover.gait.size or names_a_window:
            for hole in self.scene.openings.values():
                apart = np.hypot(*(poses[:, :2] - hole.centre[:2]).T)
                squeezes |= hole.open & (apart < hole.width / 2 + radius + 0.5)
        whole = _outline(base.length / 2 - SLACK, base.width / 2 - SLACK, base.shape == "rect")
        return self.cut(poses[~squeezes], whole, height) or self.cut(
            poses[squeezes], _outline(CORE, CORE, False), 2 * CORE
        )

    def cut(self, poses, outline, height):
        """The same for (n, 4) poses, each x, y, z and facing in radians."""
        if not len(poses):
            return None
        reach = np.hypot(*outline.T).max()
        low = poses[:, :3].min(axis=0) - [reach, reach, 0]
        high = poses[:, :3].max(axis=0) + np.array([reach, reach, height])
        near = np.flatnonzero((self.high[:, 0] >= low[0]) & (self.low[:, 0] <= high[0]))
        near = near[((self.high[near] >= low) & (self.low[near] <= high)).all(axis=1)]
        boxes = np.hstack(
            [self.low[near] - [reach, reach, height], self.high[near] + [reach, reach, 0]]
        )
        pose, face = _first_cut(self.triangles[near], boxes, poses, outline, height)
        return (self.pieces[self.owners[near[face]]].id, poses[pose]) if pose >= 0 else None


def _outline(length, width, is_square):
    """Anticlockwise, from half the length and half the width."""
    if is_square:
        return np.array([(length, width), (-length, width), (-length, -width), (length, -width)])
    angles = np.linspace(0, math.tau, 32, endpoint=False)
    return np.column_stack([length * np.cos(angles), width * np.sin(angles)])


def _poses(places, angles, radius, flies):
    """From each point of a track to the next, a flyer goes straight, and a walker up, across and
    down. Either first turns on the spot, the short way, since a base is alike at both ends."""
    corners = [(*places[0], angles[0])]
    for (start, end), angle in zip(pairwise(places.tolist()), angles[1:].tolist(), strict=True):
        angle = corners[-1][3] + math.remainder(angle - corners[-1][3], math.pi)
        top = max(start[2], end[2])
        over = [] if flies else [(*start[:2], top), (*end[:2], top)]
        corners += [(*at, angle) for at in (start, *over, end)]
    corners = np.array(corners)
    counts = np.ceil(np.linalg.norm(np.diff(corners, axis=0) * [1, 1, 1, radius], axis=1) / STEP)
    known = np.append(0, np.maximum(counts, 1e-6).cumsum())
    wanted = np.append(np.arange(known[-1]), known[-1])
    return np.column_stack([np.interp(wanted, known, values) for values in corners.T])


@numba.njit
def _first_cut(triangles, boxes, poses, outline, height):
    """A triangle cannot reach a body that stands outside its box."""
    corners, spare = np.empty((48, 3)), np.empty((48, 3))
    for pose in range(len(poses)):
        x, y, z, angle = poses[pose]
        cos, sin = math.cos(angle), math.sin(angle)
        for face in range(len(triangles)):
            if not (
                boxes[face, 0] <= x <= boxes[face, 3] and boxes[face, 1] <= y <= boxes[face, 4]
            ):
                continue
            if not boxes[face, 2] <= z <= boxes[face, 5] - SLACK:
                continue
            for k in range(3):  # Into the body's own frame.
                east, north = triangles[face, k, 0] - x, triangles[face, k, 1] - y
                corners[k, 0], corners[k, 1] = east * cos + north * sin, north * cos - east * sin
                corners[k, 2] = triangles[face, k, 2] - z
            count = _clip(corners, 3, 0.0, 0.0, -1.0, -SLACK, spare)
            count = _clip(corners, count, 0.0, 0.0, 1.0, height - SLACK, spare)
            for k in range(len(outline)):
                if not count:
                    break
                a, b = outline[k - 1, 0], outline[k - 1, 1]
                east, north = outline[k, 1] - b, a - outline[k, 0]
                count = _clip(corners, count, east, north, 0.0, east * a + north * b, spare)
            if count:
                return pose, face
    return -1, -1


@numba.njit
def _clip(corners, count, east, north, up, most, spare):
    """Keep the part of a polygon that goes no further than `most` in a direction."""
    kept = 0
    for i in range(count):
        j = (i + 1) % count
        here = corners[i, 0] * east + corners[i, 1] * north + corners[i, 2] * up - most
        there = corners[j, 0] * east + corners[j, 1] * north + corners[j, 2] * up - most
        for share in (
            0.0 if here <= 0 else -1.0,
            here / (here - there) if here * there < 0 else -1.0,
        ):
            if share >= 0:
                for axis in range(3):
                    spare[kept, axis] = corners[i, axis] + share * (
                        corners[j, axis] - corners[i, axis]
                    )
                kept += 1
    for i in range(kept):
        for axis in range(3):
            corners[i, axis] = spare[i, axis]
    return kept
