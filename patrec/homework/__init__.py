"""Checking hand calculations, practice problems, and marking a class."""
