"""Loads and calls student code under confinement. It knows no answer."""
