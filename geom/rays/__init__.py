"""Lines against triangles, plain bodies and volumes, compiled. Knows nothing of tables or games."""
