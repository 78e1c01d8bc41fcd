"""A scene as the kernels read it."""
