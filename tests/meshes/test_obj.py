import pytest

import geom
from tests.meshes.support import CUBE, area, scene_of, unread

POINTS = "".join("v {} {} {}\n".format(*point) for point in CUBE.vertices)
QUADS = "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4"
SURFACE = "cstype bezier\ndeg 1 1\nsurf 0 1 0 1 1 2 3 4\nend\n"


@pytest.fixture
def save(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "a.obj").write_text(text, encoding)
        return path

    return save


def test_a_backslash_joins_lines_except_in_a_comment(save):
    assert area(save(f"# C:\\models\\\n{POINTS}# faces \\\nf 1 2 \\\n4 3\n")) == 1


@pytest.mark.parametrize("encoding", ["shift_jis", "gbk", "utf-8"])
def test_comments_may_be_in_any_encoding(save, encoding):
    assert area(save(f"# 城、壁\n{POINTS}{QUADS}\n", encoding)) == 6


@pytest.mark.parametrize(
    "text",
    [
        POINTS + QUADS[:-2],
        POINTS + "f 1 2 4",
        POINTS + "f 1/1 2/1 4/1\nf 3/1 5/1 6/1\nf 7/1 8/1 1/",
        POINTS + "v 2 2 2\nv 3 2 2\nf 1 2 3\nf 4 5 6\nf 7 8 10\nf 8 9 1",
    ],
    ids=["corner", "faces", "texture", "digit"],
)
def test_a_file_cut_off_in_a_face_is_named(save, text):
    assert "cut off" in unread(save(text))
    assert not unread(save(text + "\n"))


@pytest.mark.parametrize(
    "text", [POINTS + QUADS, POINTS + "v 9 9 9\n" + QUADS, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"]
)
def test_a_whole_file_needs_no_last_line_break(save, text):
    assert not unread(save(text))


def test_a_free_form_surface_is_named(save):
    assert "(surf)" in unread(save(f"{POINTS}{QUADS}\n{SURFACE}"))
    with pytest.raises(geom.GeomError, match=r"\(surf\).*polygon mesh"):
        scene_of(save(POINTS + SURFACE))
