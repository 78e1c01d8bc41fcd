"""Takes a base along a path, and reports what happened. It knows no prices."""
