import pytest

from course.sample import Student, sample_notebook
from kernel.notebook_driver import Notebook


@pytest.fixture
def notebook(tmp_path):
    return Notebook(tmp_path)


@pytest.fixture
def student(tmp_path):
    return Student(tmp_path, sample_notebook("learner"))


@pytest.fixture
def graded(tmp_path):
    return Student(tmp_path, sample_notebook("graded"))
