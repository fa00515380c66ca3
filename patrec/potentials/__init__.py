"""Potential functions: lessons 04 and 05."""
