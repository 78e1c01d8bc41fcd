"""Eternal War's height bands."""

HEIGHT_BAND = 3
