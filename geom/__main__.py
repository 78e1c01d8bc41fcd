"""The `geom` command as a process of its own."""

import atexit
import gc


def run() -> None:
    # Imports make a million objects that all stay. Sweeping them takes a quarter of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from geom.cli import main

    main()


if __name__ == "__main__":
    run()
