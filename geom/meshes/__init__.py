"""Reading mesh files, and building simple solids. Everything here gives (n, 3, 3) triangles."""
