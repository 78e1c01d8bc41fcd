PYTHON ?= python3
BIN := .venv/bin
SCENES ?= $(wildcard ../shared/samples/tables/*.yaml)
PYTEST := -m pytest -n auto --maxprocesses 4 --dist loadfile
LOWEST := .venv/lowest

.PHONY: demo test test-lowest lint bench

demo: .venv/has-geom
	$(BIN)/geom demo

test: .venv/has-dev
	$(BIN)/python $(PYTEST)

# Every dependency at exactly its lower bound. Those have wheels for Python 3.11, not for the newest.
test-lowest: $(LOWEST)/ready
	$(LOWEST)/bin/python $(PYTEST)

lint: .venv/has-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(SCENES)

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-geom: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

$(LOWEST)/ready: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) -c "import tomllib; p = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
	print(*p['dependencies'], *p['optional-dependencies']['dask'], sep='\n')" \
	| sed 's/>=/==/; s/,.*//' > $(LOWEST)/bounds.txt
	$(LOWEST)/bin/python -m pip install --quiet --constraint $(LOWEST)/bounds.txt --editable ".[test]"
	touch $@
