"""Whether a table is fair: its coverage, what each side sees, and its firing lanes."""
