"""Times geom against other ray casters: python -m benchmarks [SCENE ...]."""
