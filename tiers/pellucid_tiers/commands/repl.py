"""`pellucid repl`: the kernel in Jupyter's console."""

from argparse import Namespace

from pellucid_tiers import kernelspec, terminal


def main(arguments: Namespace) -> int:
    terminal.require_extra("lab", "jupyter_console", "Jupyter's console")
    from jupyter_console.app import ZMQTerminalIPythonApp  # type: ignore[import-untyped]

    with kernelspec.findable():
        ZMQTerminalIPythonApp.launch_instance([f"--kernel={kernelspec.NAME}", *arguments.passed_on])
    return terminal.SUCCEEDED
