"""The `geom` command as a process of its own."""

import atexit
import gc
import io
import sys


def run() -> None:
    # Imports make a million objects that all stay. Sweeping them takes a quarter of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    _pipe_in_utf8()
    from geom.cli import main

    main()


def _pipe_in_utf8() -> None:
    """Windows would give a pipe or a file the system's code page, which lacks most letters."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


if __name__ == "__main__":
    run()
