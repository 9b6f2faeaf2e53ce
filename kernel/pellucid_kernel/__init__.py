"""The Jupyter kernel for Pellucid, with its magics and views."""


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext pellucid_kernel` calls."""
    from pellucid_kernel.extension import Extension

    Extension(shell).install()
