"""Turns other programs' files into scene files (docs/importing.md), one module a format."""
