"""Finding a single image, such as a screenshot, among the signatures of videos."""
