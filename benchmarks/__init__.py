"""Pellucid's speed, as ratios against peers that run in the same minutes on the same machine."""
