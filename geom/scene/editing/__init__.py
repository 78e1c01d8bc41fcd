"""Changes to a scene as an editor makes them (docs/patches.md)."""
