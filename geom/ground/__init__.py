"""The shape of the ground under and round a base, whatever pieces and triangles it is made of."""
