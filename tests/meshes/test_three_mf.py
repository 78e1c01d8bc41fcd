import zipfile

import numpy as np
import pytest

import geom
from tests.meshes.support import CUBE, bounds, scene_of, signed_volume, unread, volume

SPACES = (
    'xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" '
    'xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" '
    'xmlns:b="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02" '
    'xmlns:c="http://software.ultimaker.com/xml/cura/3mf/2015/10" '
    'xmlns:x="urn:acme"'
)
WALL, DOOR = ([0, 0, 0], [6, 1, 3]), ([2, -1, -1], [4, 2, 2])
POST, BOTH = ([2.5, 0, 0], [3.5, 1, 2]), '<item objectid="1"/><item objectid="2"/>'
SAME, MIRROR = 'transform="1 0 0 0 1 0 0 0 1 0 0 0"', 'transform="-1 0 0 0 1 0 0 0 1 0 0 0"'
LATTICE = '<b:beamlattice radius="1"><b:beams><b:beam v1="0" v2="1"/></b:beams></b:beamlattice>'


def mesh(*boxes, faces=CUBE.faces, more=""):
    points = (p for low, high in boxes for p in np.where(CUBE.vertices, high, low))
    corners = (face + 8 * i for i in range(len(boxes)) for face in faces)
    vertices = "".join('<vertex x="{}" y="{}" z="{}"/>'.format(*p) for p in points)
    triangles = "".join('<triangle v1="{}" v2="{}" v3="{}"/>'.format(*f) for f in corners)
    return f"<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles>{more}</mesh>"


def components(*attributes):
    return "<components>" + "".join(f"<component {a}/>" for a in attributes) + "</components>"


def model(*bodies, build='<item objectid="1"/>', more=""):
    objects = "".join(
        f'<object id="{i}" name="body">{body}</object>' for i, body in enumerate(bodies, 1)
    )
    return f"<model {SPACES} {more}><resources>{objects}</resources><build>{build}</build></model>"


@pytest.fixture
def save(tmp_path):
    def save(root, others=()):
        with zipfile.ZipFile(path := tmp_path / "piece.3mf", "w") as archive:
            for name, text in {"3D/3dmodel.model": root, **dict(others)}.items():
                archive.writestr(name, text)
        return path

    return save


def prusa(kind, faces=12):
    said = f'<metadata type="volume" key="volume_type" value="{kind}"/>'
    second = f'<volume firstid="{faces}" lastid="{2 * faces - 1}">{said}</volume>'
    volumes = f'<volume firstid="0" lastid="{faces - 1}"/>{second}'
    return {
        "Metadata/Slic3r_PE_model.config": f'<config><object id="1">{volumes}</object></config>'
    }


@pytest.mark.parametrize(
    ("kind", "left"),
    [
        ("ModelPart", 36),
        ("NegativeVolume", 14),
        ("ParameterModifier", 18),
        ("SupportBlocker", 18),
        ("SupportEnforcer", 18),
    ],
)
def test_a_prusa_volume_adds_cuts_or_is_left_out(save, kind, left):
    assert volume(save(model(mesh(WALL, DOOR)), prusa(kind))) == left


@pytest.mark.parametrize(
    ("kind", "left"),
    [
        ("negative_part", 14),
        ("modifier_part", 18),
        ("support_blocker", 18),
        ("support_enforcer", 18),
    ],
)
@pytest.mark.parametrize("turn", ["1 0 0 0 1 0 0 0 1 1 0 0", "-1 0 0 0 1 0 0 0 1 6 0 0"])
def test_a_bambu_part_cuts_or_is_left_out_even_if_mirrored(save, kind, left, turn):
    there = 'p:path="/3D/Objects/a.model"'
    root = model(components(f'{there} objectid="1"', f'{there} objectid="2" transform="{turn}"'))
    parts = f'<part id="1" subtype="normal_part"/><part id="2" subtype="{kind}"/>'
    others = {
        "3D/Objects/a.model": model(mesh(WALL), mesh(DOOR), build=""),
        "Metadata/model_settings.config": f'<config><object id="1">{parts}</object></config>',
    }
    assert volume(save(root, others)) == left


def test_a_negative_volume_cuts_only_its_own_object(save):
    root = model(mesh(WALL, DOOR), mesh(WALL), build='<item objectid="1"/><item objectid="2"/>')
    assert volume(save(root, prusa("NegativeVolume"))) == 14 + 18


def test_a_prusa_negative_volume_cuts_only_the_parts_before_it(save):
    root = model(mesh(WALL, DOOR, POST))
    assert volume(save(root, prusa("NegativeVolume"))) == 14 + 2


@pytest.mark.parametrize(("order", "left"), [("123", 14 + 2), ("132", 14), ("213", 18 + 2)])
def test_a_bambu_negative_part_cuts_only_the_parts_before_it(save, order, left):
    whole = components(*(f'objectid="{i}"' for i in order))
    root = model(mesh(WALL), mesh(DOOR), mesh(POST), whole, build='<item objectid="4"/>')
    config = '<config><object id="4"><part id="2" subtype="negative_part"/></object></config>'
    assert volume(save(typed(root, 2, "other"), {"Metadata/model_settings.config": config})) == left


@pytest.mark.parametrize("item", [SAME, MIRROR])
@pytest.mark.parametrize("outer", [SAME, MIRROR])
@pytest.mark.parametrize("inner", [SAME, MIRROR])
def test_a_part_faces_outward_however_it_is_mirrored(save, item, outer, inner):
    nested = components(f'objectid="1" {inner}'), components(f'objectid="2" {outer}')
    root = model(mesh(WALL), *nested, build=f'<item objectid="1"/><item objectid="3" {item}/>')
    assert signed_volume(save(root)) == 2 * 18


def typed(root, id, kind):
    return root.replace(f'<object id="{id}"', f'<object id="{id}" type="{kind}"')


@pytest.mark.parametrize(("kind", "left"), [("support", 18), ("solidsupport", 18), ("surface", 20)])
def test_supports_are_left_out_and_an_assemblys_type_is_ignored(save, kind, left):
    whole = components('objectid="1"', 'objectid="2"')
    root = model(mesh(WALL), mesh(POST), whole, build='<item objectid="3"/>')
    assert volume(save(typed(typed(root, 2, kind), 3, "support"))) == left


def test_what_is_not_read_of_a_support_does_not_matter(save):
    root = model(mesh(WALL), mesh(POST, more=LATTICE), build=BOTH)
    assert not unread(save(typed(root, 2, "support")))


def test_supports_alone_are_refused_by_name(save):
    with pytest.raises(geom.GeomError, match="only supports"):
        scene_of(save(typed(model(mesh(WALL)), 1, "support")))


def cura(said):
    entries = "".join(f'<metadata name="{name}">{value}</metadata>' for name, value in said.items())
    return f"<metadatagroup>{entries}</metadatagroup>"


@pytest.mark.parametrize(
    ("settings", "left"),
    [
        (cura({"cura:anti_overhang_mesh": True}), 18),
        (cura({"cura:cutting_mesh": True}), 18),
        (cura({"cura:infill_mesh": True}), 18),
        (cura({"cura:support_mesh": True}), 18),
        (cura({"c:support_mesh": True}), 18),
        ('<settings><setting key="infill_mesh">True</setting></settings>', 18),
        (cura({"cura:support_mesh": False, "cura:support_mesh_drop_down": True}), 20),
        (cura({"x:support_mesh": True}), 20),
    ],
)
def test_curas_modifiers_supports_and_blockers_are_left_out(save, settings, left):
    assert volume(save(model(mesh(WALL), settings + mesh(POST), build=BOTH))) == left
    build = f'<item objectid="1"/><item objectid="2">{settings}</item>'
    assert volume(save(model(mesh(WALL), mesh(POST), build=build))) == left


def test_a_cura_modifier_with_children_is_left_out_without_them(save):
    settings = cura({"cura:cutting_mesh": True, "mesh_node_objectid": 2})
    parent = settings + components('objectid="2"', 'objectid="3"')
    assert volume(save(model(parent, mesh(POST), mesh(WALL)))) == 18


def test_a_cut_that_cannot_be_made_is_named(save):
    path = save(model(mesh(WALL, DOOR, faces=CUBE.faces[1:])), prusa("NegativeVolume", 11))
    assert bounds(path) == [*WALL]
    assert "not watertight" in unread(path)


def test_items_in_other_parts_may_share_an_id(save):
    build = '<item objectid="1" p:path="/3D/a.model"/><item objectid="1" p:path="/3D/B.model"/>'
    others = {"3D/a.model": model(mesh(WALL)), "3D/B.model": model(mesh(DOOR))}
    assert bounds(save(model(build=build), others)) == [[0, -1, -1], [6, 2, 3]]


def test_bodies_with_like_names_keep_their_own_meshes_and_places(save):
    turned = components('objectid="2" transform="0 1 0 -1 0 0 0 0 1 0 0 0"')
    build = '<item objectid="3"/><item objectid="4" transform="1 0 0 0 1 0 0 0 1 20 0 0"/>'
    root = model(mesh(WALL), mesh(DOOR), components('objectid="1"'), turned, build=build)
    assert bounds(save(root)) == [[0, 0, -1], [21, 4, 3]]


@pytest.mark.parametrize(
    ("root", "words"),
    [
        (model(mesh(WALL, more=LATTICE), more='requiredextensions="b"'), "a beam lattice"),
        (model(mesh(WALL), more='requiredextensions="p x"'), "urn:acme"),
        (model(mesh(WALL), build='<item objectid="1"/><item objectid="7"/>'), "that it lacks"),
    ],
    ids=["lattice", "extension", "missing"],
)
def test_what_is_not_read_is_named(save, root, words):
    assert words in unread(save(root))


def test_a_beam_lattice_alone_is_refused_by_name(save):
    with pytest.raises(geom.GeomError, match=r"beam lattice.*STL"):
        scene_of(save(model(mesh(WALL, faces=[], more=LATTICE))))


def test_components_that_multiply_or_loop_are_refused(save):
    doublings = [components(*[f'objectid="{i}"'] * 2) for i in range(2, 42)]
    with pytest.raises(geom.GeomError, match="over the limit"):
        scene_of(save(model(*doublings, mesh(WALL))))
    with pytest.raises(geom.GeomError, match="damaged"):
        scene_of(save(model(components('objectid="1"'))))
