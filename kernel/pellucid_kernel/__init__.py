"""The Jupyter kernel for Pellucid, with its magics and views."""
