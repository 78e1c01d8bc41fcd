"""What every layer needs: errors, units, tolerances, size limits, and reading typed values."""
