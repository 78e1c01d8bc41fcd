# This workflow has been checked with actionlint, but has not yet run on GitHub. The tests, the
# lower bounds and the wheel have been run on x86-64 Linux only, and never on macOS or Windows.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: sudo .ci/system-packages
      - name: Run the demo from the wheel, outside the checkout
        run: |
          python -m pip wheel --no-deps --wheel-dir dist .
          python -m pip install dist/*.whl
          cd "$RUNNER_TEMP"
          geom demo
      - run: python -m pip install --editable ".[test]"
      - run: python -m pytest -n auto --dist loadfile

  linux:
    strategy:
      fail-fast: false
      matrix:
        target: [lint, test-lowest]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: matrix.target == 'test-lowest'
        run: sudo .ci/system-packages
      - run: make ${{ matrix.target }}
