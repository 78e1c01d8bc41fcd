from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
