"""The course without Python: pages, GIFs and numbered pictures."""
