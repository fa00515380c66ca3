"""Working, pictures and players for decision trees."""
