"""Labelled samples, and the ways to read them."""
