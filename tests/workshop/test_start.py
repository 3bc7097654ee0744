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
