"""`pellucid learn`: the learner's folder through upgrades, and the page that opens."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from jupyterlab_server.workspaces_handler import WorkspacesManager
from nbformat.v4 import new_code_cell, new_notebook, new_output

from pellucid_tiers import cli, terminal
from pellucid_tiers.commands.learn import DEFAULT_FOLDER, split_arguments
from pellucid_tiers.delivery import RECORD, deliver
from pellucid_tiers.places import notebooks_folder

COMMAND = Path(sys.executable).with_name("pellucid")
FIRST_RELEASE = Path(__file__).parent / "first_release"
WORK = Path("my/work")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "collect_garbage_rarely", lambda: None)


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(text)]), file)


def upgrade(text, name="one"):
    """Deliver an edition with this text, and give the text of each notebook that the learner then has."""
    write(Path("package", f"{name}.ipynb"), text)
    deliver(Path("package"), WORK)
    return {file.stem: nbformat.read(file, 4).cells[0].source for file in WORK.glob("*.ipynb")}


def test_a_lesson_that_was_only_run_is_kept_until_there_is_a_new_edition():
    upgrade("first")
    ran = nbformat.read(WORK / "one.ipynb", 4)
    ran.cells[0].update(outputs=[new_output("stream", text="seen")], execution_count=1, metadata={"scrolled": True})
    ran.cells.append(new_code_cell())
    nbformat.write(ran, WORK / "one.ipynb")
    assert upgrade("first") == {"one": "first"} and "seen" in (WORK / "one.ipynb").read_text()
    assert upgrade("second") == {"one": "second"}
    assert upgrade("third") == {"one": "third"}


def test_a_changed_lesson_gets_each_new_edition_beside_it_once():
    upgrade("first")
    write(WORK / "one.ipynb", "mine")
    assert upgrade("first") == {"one": "mine"}
    assert upgrade("second") == {"one": "mine", "one_new_edition": "second"}
    assert upgrade("third") == {"one": "mine", "one_new_edition": "third"}
    write(WORK / "one_new_edition.ipynb", "mine too")
    both = {"one": "mine", "one_new_edition": "mine too"}
    assert upgrade("fourth") == both | {"one_new_edition_2": "fourth"}
    (WORK / "one_new_edition_2.ipynb").unlink()
    assert upgrade("fourth") == both
    (WORK / "one.ipynb").unlink()
    assert upgrade("fourth") == both | {"one": "fourth"}


@pytest.mark.parametrize("damage", [b"", b"[]", b"\xff", b'{"editions": 1, "cells": [1]}'])
def test_nothing_is_lost_when_files_are_damaged(damage):
    upgrade("first")
    (WORK / RECORD).write_bytes(damage)
    assert upgrade("second") == {"one": "first", "one_new_edition": "second"}
    (WORK / "one.ipynb").write_bytes(damage)
    write(Path("package/one.ipynb"), "third")
    deliver(Path("package"), WORK)
    assert (WORK / "one.ipynb").read_bytes() == damage


def test_a_folder_of_the_first_release_has_no_record_and_is_still_refreshed():
    """JupyterLab ran and saved this start page. Its outputs were then cleared, for size."""
    shutil.copytree(FIRST_RELEASE, WORK)
    write(WORK / "07_gadts.ipynb", "mine")
    Path("package/kitchen").mkdir(parents=True)
    Path("package/kitchen/oven.pel").write_text("second")
    write(Path("package/07_gadts.ipynb"), "second")
    expected = {"00_start_here": "second", "07_gadts": "mine", "07_gadts_new_edition": "second"}
    assert upgrade("second", "00_start_here") == expected
    assert (WORK / "kitchen/oven.pel").read_text() == "second"


def test_a_file_is_no_folder():
    Path("file").touch()
    with pytest.raises(terminal.UsageError, match="not a directory"):
        deliver(notebooks_folder(), Path("file"))


def test_the_start_page_opens_until_a_workspace_has_a_tab_in_the_folder(monkeypatch, tmp_path, capsys):
    launches = []
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)
    monkeypatch.setenv("JUPYTERLAB_WORKSPACES_DIR", str(tmp_path / "workspaces"))

    def opens_the_start_page(tab=None):
        if tab:
            data = {"layout-restorer:data": {}, f"notebook:{tab}": {"data": {"path": tab, "factory": "Notebook"}}}
            WorkspacesManager("workspaces").save("default", json.dumps({"data": data, "metadata": {"id": "default"}}))
        assert cli.main(["learn"]) == 0
        return "--LabApp.default_url=/lab/tree/00_start_here.ipynb" in launches[-1]

    assert opens_the_start_page() and ": 14 new." in capsys.readouterr().out
    assert opens_the_start_page() and ": 14 left as they were." in capsys.readouterr().out
    assert opens_the_start_page("thesis.ipynb")
    assert not opens_the_start_page("07_gadts.ipynb")


@pytest.mark.parametrize(
    ("words", "folder", "flags"),
    [
        ("", DEFAULT_FOLDER, ""),
        ("work --port 9000", "work", "--port 9000"),
        ("--port 9000", DEFAULT_FOLDER, "--port 9000"),
        ("--no-browser work", "work", "--no-browser"),
        ("--port=9000 work", "work", "--port=9000"),
    ],
)
def test_learn_tells_its_folder_from_jupyters_flags(words, folder, flags):
    assert split_arguments(words.split(), {"no-browser"}) == (Path(folder), flags.split())


@pytest.fixture(params=["this user", "nobody"])
def account(request):
    """Where and as whom to start a process, with an empty home, and the flags that JupyterLab then needs."""
    is_root = os.geteuid() == 0
    if request.param == "nobody" and not is_root:
        pytest.skip("this user is not root, so the other case covers it")
    with TemporaryDirectory() as home:
        options = {"cwd": home, "env": {"HOME": home, "PATH": os.defpath}}
        if request.param == "nobody":
            shutil.chown(home, "nobody")
            options["user"] = "nobody"
            try:
                subprocess.run([COMMAND, "--version"], **options, check=True)
            except (PermissionError, subprocess.CalledProcessError):
                pytest.skip("only root can read this Python")
        yield options, ["--allow-root"] * (is_root and "user" not in options)


@pytest.mark.slow
def test_a_first_launch_serves_the_start_page_with_this_kernel(account):
    options, flags = account
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags += f"--no-browser --ip=127.0.0.1 --port {port} --port-retries=0 --IdentityProvider.token=test".split()

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def ask(path):
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            connection.request("GET", f"{path}?token=test")
            response = connection.getresponse()
            return response.getheader("Location") or json.load(response)

    with subprocess.Popen([COMMAND, "learn", *flags], **options, stderr=subprocess.PIPE) as lab:
        try:
            assert any(b"Control-C" in line for line in lab.stderr)
            while lab.poll() is None and not listening():
                time.sleep(0.05)
            assert ask("/").startswith("/lab/tree/00_start_here.ipynb")
            served = {entry["name"]: entry["writable"] for entry in ask("/api/contents")["content"]}
            assert served == {path.name: True for path in notebooks_folder().iterdir() if path.name[0] != "."}
            assert ask("/api/contents/gallery/stars.pel")["content"].startswith("record Star")
            spec = ask("/api/kernelspecs")["kernelspecs"]["pellucid"]["spec"]
            assert spec["argv"][0].startswith(str(COMMAND.parent))
        finally:
            lab.terminate()
            lab.communicate()
    ran = subprocess.run([COMMAND, "run", DEFAULT_FOLDER / "00_start_here.ipynb"], **options, capture_output=True)
    assert ran.returncode == 0, ran.stderr
