import functools
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from geom.formats import scene_file

# The first example may compile a kernel, so none is timed.
settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def shared():
    """The folder of acceptance cases and sample meshes, beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "samples").is_dir():
        pytest.skip("needs the cases and samples in ../shared")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _drafts_stay_out_of_the_users_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _bundled_tables_are_parsed_once():
    """The tests load them many times over. Each load still builds a scene of its own."""
    parse, bundled = scene_file.document_of, {*scene_file.bundled().values()}
    parse_once = functools.cache(parse)

    def document_of(path, content):
        return (parse_once if path in bundled else parse)(path, content)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scene_file, "document_of", document_of)
        yield
