"""Pictures in 3D, drawn by VTK."""
