"""From the syntax tree to core terms, checking types on the way. One file for each construct."""
