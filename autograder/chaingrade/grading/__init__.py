"""Grades one submission or a whole class, and keeps the results."""
