"""Classes, their instances, and the search for a dictionary."""
