import re

import matplotlib.style
import numpy as np
import pytest
import shapely

import geom
from geom.cli import main
from geom.view.sheet.twins import halves_of
from tests.surveys.even_tables import SYMMETRIES, even_table
from tests.view.sheet_reading import Reading

LAYOUTS = "01", "08", "15", "22", "30", "45"
TOLERANCE = 0.05


@pytest.fixture
def read(tmp_path):
    def sheet_of(scene):
        geom.draw(scene, tmp_path / "table.pdf")
        return Reading(tmp_path / "table.pdf")

    return sheet_of


def gap(one, other):
    """How far either reaches out of the other."""
    return next(
        slack
        for slack in (0.01, 0.02, 0.03, 0.04, TOLERANCE, np.inf)
        if slack == np.inf or (one.buffer(slack).covers(other) and other.buffer(slack).covers(one))
    )


def laid_out(piece, corners, sheet):
    """The reader finds on it the corners that the plan marks, and puts those at the figures."""
    own = shapely.get_coordinates(piece.footprint)
    marked = []
    for corner, dots in zip(corners, (sheet.dots(True), sheet.dots(False)), strict=False):
        dot = dots[np.linalg.norm(dots - corner, axis=1).argmin()]
        marked.append(own[np.linalg.norm(own - dot, axis=1).argmin()])
    held = np.array(marked if corners[1:].size else [piece.at[:2]]) @ (1, 1j)
    wanted = corners @ (1, 1j)
    turn = np.exp(1j * np.angle(np.diff(wanted) / np.diff(held)).sum())

    def put(points):
        spots = (points @ (1, 1j) - held.mean()) * turn + wanted.mean()
        return np.column_stack([spots.real, spots.imag])

    return shapely.transform(piece.footprint, put)


def assert_rebuilt(scene, sheet):
    assert (sheet.pages, [*sheet.overlaps()]) == (1, [])
    assert sheet.table == pytest.approx(scene.table, abs=0.011)
    outlines, names = {}, []
    for number, name, row, corners in sheet.pieces():
        piece = scene.terrain[name]
        outlines[number] = laid_out(piece, corners, sheet)
        names.append(name)
        assert gap(outlines[number], piece.footprint) <= TOLERANCE, name
        assert float(row["up"] or 0) == pytest.approx(
            piece.solid_bounds[0, 2] if piece.placed else piece.at[2], abs=TOLERANCE
        )
        assert float(row["height"]) == pytest.approx(np.ptp(piece.bounds[:, 2]), abs=TOLERANCE)
        size = float(row["length"]), float(row["width"])
        assert size[0] * size[1] == pytest.approx(piece.footprint.oriented_envelope.area, rel=0.21)
        if piece.form.box and not any(piece.rotation[:2]):
            assert size == pytest.approx(
                sorted(piece.placed.shape.bounds[1, :2] * 2)[::-1], abs=0.011
            )
    assert sorted(names) == sorted(scene.terrain)
    for name, region in scene.regions.items():
        assert gap(sheet.region(name, outlines), region.footprint) <= TOLERANCE, name


@pytest.mark.parametrize("number", LAYOUTS)
def test_a_tournament_layout_is_rebuilt_from_the_half_that_is_measured(number, shared, read):
    scene = geom.load(shared / f"samples/layouts/layout-{number}.yaml")
    assert_rebuilt(scene, sheet := read(scene))
    assert "symmetric under a half turn" in sheet.text
    assert sum("'" in number for number, *_ in sheet.pieces()) == 8


@pytest.mark.parametrize("name", ["old-town", "crossroads", "trenches"])
def test_a_bundled_table_is_rebuilt(name, read):
    assert_rebuilt(scene := geom.load(name), sheet := read(scene))
    assert "symmetric" not in sheet.text


@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_each_kind_of_symmetry_is_found_and_says_which_edges_to_swap(symmetry, read):
    scene = geom.load(even_table(1 + 2 * [*SYMMETRIES].index(symmetry), symmetry))
    assert_rebuilt(scene, sheet := read(scene))
    assert ("half turn" if symmetry == "turned" else "as in a mirror") in sheet.text


def is_symmetric(scene):
    return halves_of(scene)[0] is not None


def pair(one, other):
    pieces = [{"id": "a", "at": [9, 8]} | one, {"id": "b", "at": [27, 28]} | other]
    return geom.load({"terrain": pieces})


RUIN, STAIRS = {"ruin": {"size": [6, 4]}}, {"stairs": {"path": [[-2, 0], [2, 0]], "height": 3}}
HOUSE = {"building": {"size": [6, 4], "doors": [[0, -2]]}}
BOX = {"box": [4, 2, 1]}


@pytest.mark.parametrize("piece", [RUIN, STAIRS, HOUSE], ids=lambda piece: next(iter(piece)))
def test_pieces_with_one_outline_are_twins_only_if_they_face_opposite_ways(piece):
    assert is_symmetric(pair(piece, piece | {"rotation": 180}))
    assert not is_symmetric(pair(piece, piece))


@pytest.mark.parametrize("change", [{"box": [4, 2, 1.1]}, {"kind": "soft"}, {"at": [27, 28.06]}])
def test_pieces_that_differ_a_little_are_not_twins(change):
    assert not is_symmetric(pair(BOX, BOX | change))


@pytest.mark.parametrize("rotation", [90, 180])
def test_a_ruin_is_measured_from_its_tallest_corner(rotation, read):
    scene = geom.load({"terrain": [RUIN | {"id": "a", "at": [9, 8], "rotation": rotation}]})
    ((*_, corners),) = read(scene).pieces()
    points = scene.terrain["a"].solid.triangles().reshape(-1, 3)
    top = points[points[:, 2] == points[:, 2].max(), :2]
    assert np.linalg.norm(top - corners[0], axis=1).min() < TOLERANCE


def test_distances_are_from_the_nearest_edges_and_a_circle_is_given_by_its_middle(read):
    flag = {"id": "flag", "kind": "objective", "circle": {"diameter": "40mm"}, "at": [30, 33, 1]}
    terrain = [BOX | {"id": "crate", "at": [30, 33]}]
    text = read(geom.load({"terrain": terrain, "regions": [flag]})).text
    assert "crate 4 x 2 1 8 E, 4 N 4 E, 2 N" in text
    assert "A circle 1.57 across (40 mm), with its middle at 6 E, 3 N; 1 up" in text


def test_the_parts_are_counted_however_they_are_turned(shared, read):
    text = read(geom.load(shared / "samples/layouts/layout-15.yaml")).text
    counts = re.findall(r"(\d) ruins ([\d.]+) x", text.split("Parts")[1])
    lengths = sorted((round(float(length), 1), int(n)) for n, length in counts)
    assert lengths == [(6, 4), (6.5, 4), (10, 2), (11.5, 4), (11.9, 2)]


@pytest.mark.parametrize("join", [shapely.difference, shapely.union])
def test_a_curved_edge_of_a_zone_is_given_as_an_arc(join, read):
    outline = join(shapely.box(0, 0, 18, 18), shapely.Point(18, 18).buffer(9))
    zone = {"id": "corner", "outline": outline}
    assert_rebuilt(scene := geom.load({"regions": [zone]}), sheet := read(scene))
    assert (sheet.text.replace("\n", " ").count("arc of radius 9,"), sheet.text.count(";")) == (
        1,
        5,
    )


def test_a_zone_that_is_all_curve_is_measured(read):
    scene = geom.load({"regions": [{"id": "ring", "outline": shapely.Point(18, 18).buffer(6)}]})
    assert "an arc of radius 6," in read(scene).text


def test_a_table_with_too_many_pieces_for_a_page_runs_on_and_loses_none(read):
    terrain = [
        {"id": f"p{i}", "box": [1, 1, 1 + i / 7], "at": [2 + i % 11 * 3, 2 + i // 11 * 3]}
        for i in range(66)
    ]
    sheet = read(geom.load({"terrain": terrain}))
    assert sheet.pages > 1
    assert ([*sheet.overlaps()], len([*sheet.pieces()])) == ([], 66)


def test_names_stay_text_and_are_given_whole(read):
    name, long = r"$\frac{1$ & 塔", "north-east-" * 6 + "tower"
    terrain = [BOX | {"id": long, "at": [5, 5]}, BOX | {"id": "$x^2$\x1b", "at": [15, 5]}]
    sheet = read(geom.load({"name": name, "terrain": terrain}))
    assert name[:-2] in sheet.text
    assert r"$x^2$\x1b" in sheet.text
    assert (sheet.text.count("north-"), "tower" in sheet.text) == (6, True)
    assert [*sheet.overlaps()] == []


def test_the_command_gives_the_same_file_whatever_the_callers_style(tmp_path):
    with pytest.raises(SystemExit) as stop:
        main(["show", "patrol", "--out", str(tmp_path / "a.PDF")])
    with matplotlib.style.context(["dark_background", {"text.usetex": True}]):
        geom.draw(geom.load("patrol"), tmp_path / "b.pdf")
    assert not stop.value.code
    assert (tmp_path / "a.PDF").read_bytes() == (tmp_path / "b.pdf").read_bytes()


def test_an_empty_table_has_a_sheet_and_a_ruling_has_none(read, tmp_path):
    assert read(geom.load({"table": [48, 24]})).table.tolist() == [48, 24]
    question = {"ask": "sight", "source": "marine", "target": "legionnaire"}
    with pytest.raises(geom.GeomError, match="shows no ruling"):
        geom.draw(geom.load("crossroads"), tmp_path / "sight.pdf", question)
    assert not (tmp_path / "sight.pdf").exists()


SQUARE = {"outline": [[-4, -4], [4, -4], [4, 4], [-4, 4]], "height": 4}
BASE = {"kind": "ruins", "area": SQUARE}


def house(**more):
    return {"building": {"size": [8, 8]} | more}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (house(walls=[[[0, -4], [0, 4]]]), house(walls=[[[-4, 0], [4, 0]]])),
        (house(doors=[{"at": [0, -4], "width": 1}]), house(doors=[{"at": [0, 4], "width": 4}])),
        [{"hill": {"size": [10, 10], "height": 2, "top": top}} for top in ([8, 2], [2, 8])],
        [house(size=[12, 12], walls=[path]) for path in ([[-2, 0], [2, 0]], [[0, -2], [0, 2]])],
        (BASE | {"box": [6, 0.3, 4]}, BASE),
        (BASE | {"box": [6, 0.3, 4]}, BASE | {"box": [6, 0.3, 4], "area": SQUARE | {"height": 2}}),
    ],
)
def test_pieces_that_differ_only_within_their_outlines_are_not_twins(one, other):
    assert not is_symmetric(pair(one, other))


def test_woods_are_twins_whatever_their_trees():
    assert is_symmetric(pair(*({"trees": {"size": [10, 7], "seed": n}} for n in (0, 1))))


def test_parts_of_one_size_are_told_apart_by_shape_and_by_traits(read):
    bent = [[0, 0], [6, 0], [6, 2], [2, 2], [2, 6], [0, 6]]
    tee = [[0, 0], [6, 0], [6, 2], [4, 2], [4, 6], [2, 6], [2, 2], [0, 2]]
    prisms = ({"prism": {"outline": outline, "height": 2}} for outline in (bent, tee))
    assert read(pair(*prisms)).text.count("1 prism 6 x 6 x 2") == 2
    assert "1 transparent box" in read(pair(BOX, BOX | {"traits": ["transparent"]})).text
    assert "2 1-floor building" not in read(pair(house(), house(doors=[[0, 4]]))).text
    assert "with box" in read(pair(BASE | {"box": [8, 8, 1]}, BOX)).text
    base = {"kind": "ruins", "area": {"outline": bent, "height": 5}}
    assert "ruins, with box" in read(pair(BOX | base, BOX)).text


def test_a_piece_that_lies_on_its_side_or_overhangs_is_measured_where_it_meets_the_table(read):
    log = {"cylinder": {"diameter": 2, "height": 6}, "rotation": [90, 0, 0], "at": [10, 10, 1]}
    rows = {name: (row, at) for _, name, row, at in read(pair(log, BOX | {"at": [35, 9]})).pieces()}
    assert (rows["a"][0]["up"], rows["a"][0]["height"]) == (None, "2")
    assert rows["b"][1].tolist() == [[33, 8], [33, 10]]


def test_a_zone_with_more_corners_than_fit_a_page_runs_on(read):
    outline = [[1 + i / 12, 5 + i % 2] for i in range(400)] + [[35, 1], [1, 1]]
    sheet = read(geom.load({"regions": [{"id": "saw", "outline": outline}]}))
    assert (sheet.text.count(";"), [*sheet.overlaps()]) == (401, [])


def test_a_mesh_whose_slices_touch_themselves_has_a_sheet(shared, read):
    mesh = {"file": str(shared / "samples/meshes/mountain.obj"), "units": "in"}
    assert (
        "mountain.obj"
        in read(geom.load({"terrain": [{"id": "m", "mesh": mesh, "at": [18, 18]}]})).text
    )
