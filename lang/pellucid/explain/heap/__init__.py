"""What a running program holds, read into the records of `pellucid.heap`."""
