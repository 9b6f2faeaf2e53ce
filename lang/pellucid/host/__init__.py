"""What the operating system has to give: interrupts, and limits on memory and depth."""
