"""The solids that a piece of terrain can have, one to a file. Start at `solid_form.SolidForm`."""
