"""What differs on Windows. These run everywhere, and .ci/windows runs them on Windows' Python."""

import json
import os
import runpy
import sys
import threading
import time
from _thread import interrupt_main
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from unittest.mock import Mock

import pytest

from agentlab import LongTermMemory
from agentlab.cli import doctor
from agentlab.course.lessons.l20_mcp.client import Wire
from agentlab.course.lessons.l22_coding_agent.script_runner import run_python
from agentlab.files import disk
from agentlab.mcp import mcp_tools
from agentlab.models.live.address import Address
from helpers import ROOT, call, calling, scripted

on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows refuses a file that is open")
SERVER = [sys.executable, str(ROOT / "tests/mcp_tools/rough_server.py"), "{}"]
# It makes the file `gave up` if nothing stops it.
HANG = "import time; open('hanging', 'w'); time.sleep(40); open('gave up', 'w')"


@contextmanager
def stopped_once_it_hangs():
    """On Windows, the stop button sends no signal: the kernel calls interrupt_main."""

    def press_stop():
        while not Path("hanging").exists():
            time.sleep(0.02)
        time.sleep(0.2)
        interrupt_main()

    threading.Thread(target=press_stop, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        yield
    assert not Path("gave up").exists()


@pytest.mark.slow
def test_stop_ends_the_wait_for_an_mcp_server_to_start():
    with stopped_once_it_hangs(), mcp_tools([sys.executable, "-c", HANG]):
        pass


@pytest.mark.slow
@pytest.mark.parametrize("by", ["an agent", "hand"])
def test_stop_ends_the_wait_for_an_mcp_tool(by):
    with mcp_tools(SERVER, needs_approval=False, timeout=120) as tools:
        (hang,) = [each for each in tools if each.name == "hang"]
        agent = scripted(calling(call("hang")), tools=[hang])
        with stopped_once_it_hangs():
            agent.run("Go.") if by == "an agent" else hang.function()


@pytest.mark.slow
def test_an_mcp_call_that_was_stopped_is_not_said_to_have_done_nothing():
    with stopped_once_it_hangs(), mcp_tools(SERVER, needs_approval=False) as tools:
        agent = scripted(calling(call("hang")), tools=tools)
        agent.run("Go.")
    while (outcome := agent.last_run.late_calls[0].outcome) is None:
        time.sleep(0.02)
    assert "may or may not have run" in outcome


def test_stop_ends_the_wait_of_lesson_20s_own_client():
    with stopped_once_it_hangs(), Wire([sys.executable, "-c", HANG]):
        pass


def test_stop_ends_the_wait_for_lesson_22s_script():
    Path("script.py").write_text(HANG)
    with stopped_once_it_hangs():
        run_python(Path.cwd(), "script.py", seconds=60)


@pytest.fixture
def refusing(monkeypatch):
    """Path's `method` is refused so many times, as it is while another program has the file."""

    def refuse(method, times):
        real, left = getattr(Path, method), iter(range(times))

        def busy(*given):
            if next(left, None) is not None:
                raise PermissionError(13, "Access is denied")
            return real(*given)

        monkeypatch.setattr(Path, method, busy)

    monkeypatch.setattr(disk, "sys", Mock(platform="win32"))
    monkeypatch.setattr(disk, "time", Mock())
    return refuse


@pytest.mark.parametrize("method", ["replace", "read_bytes"])
def test_a_file_that_is_busy_for_a_moment_is_waited_for(refusing, method):
    LongTermMemory("notes.json").remember("name", "Asha")
    refusing(method, 5)
    LongTermMemory("notes.json").remember("city", "Lima")
    assert json.loads(Path("notes.json").read_text()) == {"name": "Asha", "city": "Lima"}


def test_a_file_that_stays_busy_is_named_and_left_whole(refusing):
    (path := Path("class.csv")).write_text("old")
    refusing("replace", 1000)
    with pytest.raises(PermissionError, match=r"open in another program.*class\.csv"):
        disk.write_file(path, b"new")
    assert path.read_text() == "old" and list(Path().iterdir()) == [path]


@on_windows
def test_a_save_outlasts_a_real_reader():
    (path := Path("notes.json")).write_text("old")
    with path.open() as reader:
        threading.Timer(0.3, reader.close).start()
        disk.write_file(path, b"new")
    assert path.read_text() == "new"


@pytest.mark.parametrize(
    ("platform", "written", "used"),
    [
        ("win32", "http://localhost:8000/v1", "http://127.0.0.1:8000/v1"),
        ("win32", "http://localhost:pw@LocalHost/v1", "http://localhost:pw@127.0.0.1/v1"),
        ("win32", "https://localhost:8000/v1", "https://localhost:8000/v1"),  # its certificate
        ("win32", "http://[::1]:8000/v1", "http://[::1]:8000/v1"),
        ("darwin", "http://localhost:11434/v1", "http://127.0.0.1:11434/v1"),
        ("darwin", "http://localhost:8000/v1", "http://localhost:8000/v1"),
    ],
)
def test_a_local_model_is_not_tried_over_ipv6_first(monkeypatch, platform, written, used):
    monkeypatch.setattr("agentlab.models.live.address.sys", Mock(platform=platform))
    assert Address(written).base_url == used


@pytest.mark.parametrize(
    "home", [r"C:\Users\Asha Rao", r"C:\\Users\\Asha Rao", "c:/users/Asha Rao"]
)
def test_the_doctor_hides_the_home_folder_however_it_is_written(monkeypatch, capsys, home):
    monkeypatch.setattr(Path, "home", lambda: PureWindowsPath(r"C:\Users\Asha Rao"))
    monkeypatch.setattr(doctor, "kernel", Mock(side_effect=OSError(f"Denied: '{home}'")))
    doctor.examine(Path.cwd())
    assert "Denied: '~'" in capsys.readouterr().out


@pytest.mark.parametrize("typed", ["start", "site"])
def test_packages_are_copied_since_onedrive_refuses_hard_links(typed):
    main = runpy.run_path(str(ROOT / "start.py"))["main"]
    windows, commands = Mock(pathsep=";", environ={}), Mock()
    windows.name, commands.call.return_value = "nt", 0
    main.__globals__.update(os=windows, subprocess=commands, uv=lambda: "uv", ROOT=Path.cwd())
    main([typed])
    assert "--link-mode=copy" in commands.call.call_args.args[0]
