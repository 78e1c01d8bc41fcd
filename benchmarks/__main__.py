"""Prints a Markdown table, and fails if geom and a peer disagree."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import geom
from benchmarks import peers, service, tables, works
from benchmarks.latency import latencies, whole_table
from benchmarks.race import Result


def main(files: list[str], folder: Path) -> int:
    scenes = [geom.load(file) for file in files] or tables.generated(folder)
    print("| table | triangles | work | threads | peer | geom, /s | peer, /s | ratio | agree |")
    print("|---|--:|---|--:|---|--:|--:|--:|--:|")
    disagreed, line_rates = False, []
    for whole in scenes:
        # No peer measures depth through an area.
        dense = [p.id for p in whole.terrain.values() if p.is_a("woods") or p.is_a("dense")]
        scene = whole.remove(*dense)
        triangles = peers.triangles_of(scene)
        for r in _results(scene, triangles):
            line_rates += [r.theirs] * ((r.work, r.peer, r.threads) == ("lines", "Open3D", 1))
            disagreed |= r.agreement < r.least_agreement
            cells = [scene.name, f"{len(triangles):,}", r.work, r.threads, r.peer]
            cells += [f"{r.ours:,.0f}", f"{r.theirs:,.0f}", f"{r.ours / r.theirs:,.2f}"]
            print("|", " | ".join(map(str, cells)), f"| {r.agreement:.3%} |", flush=True)
    print("\n| table | question | game | median, ms | slowest, ms | median, in Open3D lines |")
    print("|---|---|---|--:|--:|--:|")
    for scene, rate in zip(scenes, line_rates, strict=True):
        has_enemies = len({model.side or model.id for model in scene.models.values()}) > 1
        for question, game, median, slowest in (
            [*sorted(latencies(scene)), *whole_table(scene)] if has_enemies else ()
        ):
            times = f"{median * 1e3:.2f} | {slowest * 1e3:.2f} | {median * rate:,.0f}"
            print(f"| {scene.name} | {question} | {game} | {times} |", flush=True)
    print("\n| table | questions a request | rulings/s | of geom.ask in one process | memory, MB |")
    print("|---|--:|--:|--:|--:|")
    for scene in scenes:
        for batch, rate, share, before, after in service.throughput(scene):
            memory = f"{before:.0f} to {after:.0f}"
            print(f"| {scene.name} | {batch} | {rate:,.0f} | {share:.2f} | {memory} |")
    return int(disagreed)


def _results(scene: geom.Scene, triangles: peers.Points) -> Iterator[Result]:
    rivals = [make(triangles) for make in (peers.Open3D, peers.Embreex, peers.Trimesh)]
    for work in [works.lines] + [works.five_point] * (len(scene.models) > 1):
        for peer in rivals:
            for threads in (1, 2) if peer.is_threaded else (1,):
                yield work(scene, peer, threads)
    if len(scene.models) > 1:
        yield from (works.hidden_share(scene, rivals[0], threads) for threads in (1, 2))


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(main(sys.argv[1:], Path(scratch)))
    except geom.GeomError as error:
        sys.exit(f"benchmarks: {error}")
