"""`python -m pellucid_kernel -f CONNECTION_FILE` is how Jupyter starts the kernel."""

from ipykernel.kernelapp import IPKernelApp

from pellucid_kernel.kernel import PellucidKernel
from pellucid_kernel.settings import collect_garbage_rarely

if __name__ == "__main__":
    collect_garbage_rarely()
    # The runner takes over Python's streams while a cell runs, so ipykernel need not.
    IPKernelApp.launch_instance(kernel_class=PellucidKernel, outstream_class=None)
    # The control thread may still be answering the shutdown request, on sockets that close when Python exits.
    if control := IPKernelApp.instance().control_thread:
        control.join(timeout=1)
