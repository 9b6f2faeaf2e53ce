"""`python -P -m pellucid_kernel -f CONNECTION_FILE` is how Jupyter starts the kernel."""

import sys


def main() -> None:
    # Without `-P`, the notebook's folder comes first, and a `random.py` there would take the place of Python's own.
    if not sys.flags.safe_path:
        del sys.path[0]

    from ipykernel.kernelapp import IPKernelApp

    from pellucid_kernel.kernel import PellucidKernel
    from pellucid_kernel.settings import collect_garbage_rarely

    collect_garbage_rarely()
    # The runner takes over Python's streams while a cell runs, so ipykernel need not.
    IPKernelApp.launch_instance(kernel_class=PellucidKernel, outstream_class=None, ignore_cwd=True)
    # The control thread may still be answering the shutdown request, on sockets that close when Python exits.
    if control := IPKernelApp.instance().control_thread:
        control.join(timeout=1)


if __name__ == "__main__":
    main()
