"""A run, as a timeline that any client can show and as a stepper for the extension."""
