"""The Pellucid language: from source text to running Python."""
