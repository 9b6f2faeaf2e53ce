"""Boxes of slots with arrows between them. We measure and draw the boxes, and Graphviz says where everything goes."""
