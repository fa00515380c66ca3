"""Pictures of a student's own answer."""
