"""`pellucid install`: register the kernel where a Jupyter in another environment will find it."""

from argparse import Namespace

from jupyter_client.kernelspec import KernelSpecManager

from pellucid_tiers import kernelspec, terminal


def main(arguments: Namespace) -> int:
    try:
        with kernelspec.written() as folder:
            manager = KernelSpecManager()
            place = manager.install_kernel_spec(
                str(folder), kernelspec.NAME, user=not arguments.prefix, prefix=arguments.prefix
            )
    except OSError as error:
        raise terminal.UsageError(f"cannot register the kernel in {error.filename}: {error.strerror}") from None
    print(f"Registered the Pellucid kernel in {place}")
    return terminal.SUCCEEDED
