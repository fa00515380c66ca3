"""All the methods side by side on the same samples (lesson 09)."""
