"""Builds, releases and verifies assignments."""
