"""Running a notebook from top to bottom, through the real kernel."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from rich.text import Text

from pellucid_tiers import kernelspec


def execute(notebook: NotebookNode, folder: Path, on_cell: Callable[[NotebookNode], None]) -> NotebookNode | None:
    """Fill in the outputs, giving each cell to `on_cell` as it ends. Stops at a cell that fails, and returns it."""
    with kernelspec.findable():
        client = NotebookClient(
            notebook,
            kernel_name=kernelspec.NAME,
            resources={"metadata": {"path": str(folder)}},
            timeout=None,
            record_timing=False,
            extra_arguments=["--log-level=ERROR"],
        )
        return asyncio.run(_execute(client, on_cell))


def error_text(output: NotebookNode, colour: bool) -> str:
    text = "\n".join(output.traceback)
    return text if colour else Text.from_ansi(text).plain


async def _execute(client: NotebookClient, on_cell: Callable[[NotebookNode], None]) -> NotebookNode | None:
    # nbclient's own way in answers Ctrl-C by taking the kernel away from under the running cell.
    client.km = client.create_kernel_manager()
    await client.async_start_new_kernel(cwd=client.resources["metadata"]["path"])
    finished = False
    try:
        connection = await client.async_start_new_kernel_client()
        try:
            failed = await _run_cells(client, on_cell)
            info = await client.async_wait_for_reply(connection.kernel_info())
            if info:
                client.nb.metadata["language_info"] = info["content"]["language_info"]
            finished = True
            return failed
        finally:
            connection.stop_channels()
    finally:
        if client.km:
            await client.km.shutdown_kernel(now=not finished)  # type: ignore[misc]


async def _run_cells(client: NotebookClient, on_cell: Callable[[NotebookNode], None]) -> NotebookNode | None:
    for index, cell in enumerate(client.nb.cells):
        if cell.cell_type != "code":
            continue
        cell.outputs = []
        try:
            await _run_cell(client, cell, index)
        except CellExecutionError:
            on_cell(cell)
            failed: NotebookNode = cell
            return failed
        except DeadKernelError:
            # Ctrl-C cancels this task, which nbclient takes for the kernel's death.
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from None
            raise
        on_cell(cell)
    return None


async def _run_cell(client: NotebookClient, cell: NotebookNode, index: int) -> None:
    try:
        await client.async_execute_cell(cell, index, execution_count=client.code_cells_executed + 1)
    finally:
        # A progress bar ends as a blank output, and whether there was one depends on the machine's speed.
        cell.outputs = [each for each in cell.outputs if "data" not in each or any(each.data.values())]
