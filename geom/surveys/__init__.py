"""Whether a table is fair: how safe each zone is, the routes to its objectives, and its lanes."""
