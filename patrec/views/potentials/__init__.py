"""The working and the pictures of potential functions."""
