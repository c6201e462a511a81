"""Classification: learn from the videos that have a category, and label the rest."""
