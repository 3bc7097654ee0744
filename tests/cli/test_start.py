import os
import runpy
from unittest.mock import Mock

import pytest

from helpers import ROOT


@pytest.fixture
def main(monkeypatch):
    main = runpy.run_path(str(ROOT / "start.py"))["main"]
    monkeypatch.setitem(main.__globals__, "install", lambda *options: [])
    return main


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("", "start"),
        ("start", "start"),
        ("work --port 8890", "start work --port 8890"),
        ("--no-solutions", "start --no-solutions"),
        ("report class", "report class"),
    ],
)
def test_a_command_goes_to_agentlab(main, typed, meant, monkeypatch):
    monkeypatch.setattr("subprocess.Popen", launch := Mock())
    main(typed.split())
    launch.assert_called_once_with(["agentlab", *meant.split()])


def test_help_names_every_command(main, capsys):
    assert main(["--help"]) == 0
    printed = capsys.readouterr().out
    assert all(command in printed for command in ("doctor", "report", "init", "test"))


def test_a_read_only_clone_is_used_if_installed_and_otherwise_names_the_cause(
    tmp_path, monkeypatch
):
    install = runpy.run_path(str(ROOT / "start.py"))["install"]
    monkeypatch.setitem(install.__globals__, "ROOT", tmp_path)
    monkeypatch.setattr("tempfile.TemporaryFile", Mock(side_effect=OSError(30, "Read-only")))
    with pytest.raises(SystemExit, match=r"Read-only\.\nCopy that folder"):
        install()
    python = tmp_path / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    python.parent.mkdir(parents=True)
    python.touch(0o755)
    assert install() == [python, "-P", "-m"]


def test_the_embeddings_extra_is_installed_only_when_asked_for(monkeypatch):
    main = runpy.run_path(str(ROOT / "start.py"))["main"]
    monkeypatch.setitem(main.__globals__, "uv", lambda: "uv")
    monkeypatch.setattr("tempfile.TemporaryFile", Mock())
    monkeypatch.setattr("subprocess.Popen", Mock())
    monkeypatch.setattr("subprocess.run", commands := Mock(return_value=Mock(returncode=0)))
    monkeypatch.setattr("subprocess.call", lambda command, **_: commands(command).returncode)
    for typed in ("start", "test", "embeddings"):
        main([typed])
        assert ("--extra=embeddings" in str(commands.mock_calls)) == (typed == "embeddings")
    assert "--extra=mcp" in str(commands.mock_calls)
    assert "--all-extras" not in str(commands.mock_calls)


def test_a_folder_that_python_cannot_use_is_named(main, tmp_path):
    main.__globals__["ROOT"] = tmp_path / f"Autumn 2026{os.pathsep}27"
    with pytest.raises(SystemExit, match=r"Autumn 2026.27\nRename that folder"):
        main(["doctor"])
