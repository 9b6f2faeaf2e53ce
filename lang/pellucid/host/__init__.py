"""What the operating system has to give: interrupts, timers, and limits on memory and depth.

What differs between platforms is in `posix`, `windows` and `wasm`.
"""
