"""What would crash a process is tried in one of its own."""

import json
import pickle
import subprocess
import sys

import trimesh

import geom
from tests.support import table

WALL = {"id": "wall", "box": [0.5, 6, 1], "at": [15, 10]}


def run(code, given=b""):
    done = subprocess.run([sys.executable, "-c", code], input=given, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


def test_pickled_rulings_on_a_figure_give_the_same_answers_elsewhere(tmp_path):
    trimesh.creation.cone(15, 50).export(tmp_path / "cone.stl")
    figure = {"id": "b", "at": [20, 10], "figure": str(tmp_path / "cone.stl")}
    scene, rules = table([WALL], [{"id": "a", "at": [10, 10]}, figure]), geom.rules("warsurge")
    rulings = [
        rules.sight(scene, "a", "b"),
        rules.shot(scene, "a", "b", ranges={"long": 24}),
        rules.scatter(scene, "a", "b", distance=2, seed=3),
    ]
    code = """
import json, pickle, sys
print(json.dumps([each.to_dict() for each in pickle.load(sys.stdin.buffer)]))
"""
    assert run(code, pickle.dumps(rulings)) == [each.to_dict() for each in rulings]


def test_threads_that_all_ask_first_and_one_that_outlives_the_main_thread_agree():
    code = """
import geom, json, threading
scene, rules, found = geom.load("old-town"), geom.rules("warsurge"), []
scene.position(next(iter(scene.models)))
start = threading.Barrier(8)
def ask():
    found.append(rules.sight_matrix(scene, threads=2).hidden.tolist())
def last():
    threading.main_thread().join()
    ask()
    print(json.dumps(found))
threads = [threading.Thread(target=lambda: (start.wait(), ask())) for _ in range(8)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
threading.Thread(target=last).start()
"""
    expected = geom.rules("warsurge").sight_matrix(geom.load("old-town")).hidden.tolist()
    assert run(code) == [expected] * 9
