"""From a lesson's one source to its notebooks, and the proof that its exercises work."""
