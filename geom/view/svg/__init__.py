"""Diagrams in SVG, which need no OpenGL."""
