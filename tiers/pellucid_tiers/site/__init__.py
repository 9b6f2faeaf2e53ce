"""The course as static files, which run Pellucid in the browser."""
