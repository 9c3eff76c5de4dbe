"""The Compare page shows several learners side by side on the same points."""
