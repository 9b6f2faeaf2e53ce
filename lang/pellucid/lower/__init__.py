"""From core terms to the IR: erasure, calling conventions and ownership."""
