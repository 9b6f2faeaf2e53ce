"""What lies behind `queries`, and the questions that take a module each: interfaces, layouts and timings."""
