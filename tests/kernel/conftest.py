import pytest


@pytest.fixture
def notebook(tmp_path):
    from notebook_driver import Notebook

    return Notebook(tmp_path)
