"""Eternal War."""
