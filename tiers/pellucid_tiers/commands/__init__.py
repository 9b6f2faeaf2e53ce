"""One module for each subcommand. Its `main` takes the parsed arguments, and gives the exit status."""
