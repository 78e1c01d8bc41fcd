"""Warsurge."""
