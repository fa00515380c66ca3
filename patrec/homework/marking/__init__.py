"""Marking a class: `assigning.assign` hands the problems out, and `marking.mark` marks them."""
