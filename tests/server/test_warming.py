import json
import subprocess
import sys
from pathlib import Path

SCRIPT = """
import contextlib, gc, importlib, json, pathlib, tempfile
from numba.core.registry import CPUDispatcher
import geom
from geom.server.warming import warm_up

def compiled():
    found = (each for each in gc.get_objects() if type(each) is CPUDispatcher)
    kernels = (each for each in found if each.targetoptions.get("nogil"))
    return {f"{each.__module__}.{each.__name__}": len(each.signatures) for each in kernels}

warm_up()
for path in pathlib.Path("geom").rglob("*.py"):
    if "\\n@kernel\\n" in path.read_text("utf-8"):
        importlib.import_module(".".join(path.with_suffix("").parts))
warm = compiled()

from tests.test_mangled_input import IN_EACH_GAME, everything
with tempfile.TemporaryDirectory() as folder:
    scene = geom.load(everything(pathlib.Path(folder)))
    for question in IN_EACH_GAME:
        with contextlib.suppress(geom.GeomError):
            geom.ask(scene, question)
print(json.dumps([warm, compiled()]))
"""


def test_the_warm_up_leaves_no_kernel_to_compile():
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    warm, later = json.loads(done.stdout)
    assert len(warm) > 30
    assert [name for name, count in warm.items() if not count] == []
    assert later == warm
