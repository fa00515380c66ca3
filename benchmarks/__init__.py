"""Side-by-side timings:  python start.py benchmark [GROUP ...]"""
