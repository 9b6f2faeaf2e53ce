"""Every example that `%help` shows does what it says."""

import pkgutil
from importlib import import_module

import pytest

import pellucid
from pellucid.diagnostics import Diagnostic
from pellucid_kernel.codes import codes
from pellucid_kernel.magics.registry import registry


@pytest.mark.parametrize("magic", registry().magics.values(), ids=registry().magics)
def test_the_example_of_a_magic_runs(notebook, magic):
    assert magic.name in magic.example
    assert notebook.run(magic.example).outputs
    assert magic.example.splitlines()[-1] in notebook.run(f"%help {magic.name}").shown
    assert magic.usage in notebook.run("%help").shown


@pytest.mark.parametrize("code", [code for code in codes().values() if code.example], ids=lambda code: code.name)
def test_the_example_of_a_code_gives_that_code(notebook, tmp_path, code):
    for name, text in code.files.items():
        (tmp_path / name).write_text(text)
    for text in code.earlier:
        notebook.run(text)
    ran = notebook.attempt(code.example)
    if code.severity == "warning":
        assert f"warning[{code.name}]" in ran.shown
    assert ran.codes == ([] if code.severity == "warning" else [code.name]), ran.error
    assert code.summary in notebook.run(f"%help {code.name}").shown


def test_every_code_of_the_compiler_and_the_kernel_is_explained():
    for module in pkgutil.walk_packages(pellucid.__path__, "pellucid."):
        import_module(module.name)
    kinds = [Diagnostic]
    for kind in kinds:
        kinds += kind.__subclasses__()
    used = {kind.code for kind in kinds if kind.__module__.startswith("pellucid") and hasattr(kind, "code")}
    assert {code for code in used if isinstance(code, str)} <= codes().keys()


def test_an_unknown_topic_gets_a_suggestion(notebook):
    assert "`no-instance`" in notebook.attempt("%help noinstance").error
