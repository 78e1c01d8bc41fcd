"""Pictures of rulings. Importing this loads no graphics library."""

from geom.view.renderers import NoOpenGL, save_picture

__all__ = ["NoOpenGL", "save_picture"]
