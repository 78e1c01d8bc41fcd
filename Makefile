PYTHON ?= python3
BIN := .venv/bin
SCENES ?= $(wildcard ../shared/samples/tables/*.yaml)

.PHONY: demo test lint bench

demo: .venv/has-geom
	$(BIN)/geom demo

test: .venv/has-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(SCENES)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-geom: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
