"""The HTTP service (docs/service.md)."""
