"""`agentlab try`, against a stand-in."""

import pytest

from agentlab.cli.main import main
from models.bodies import body
from models.events import events

KEY = "Tried-Key-0123456789"
NORTH, SOUTH = (("c" + door, "door_code", {"door": door}) for door in ("north", "south"))


@pytest.fixture
def report(server, capsys, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", KEY)

    def run(spec="groq:tiny"):
        with pytest.raises(SystemExit) as ended:
            main(["try", spec, "--base-url", f"{server.url}/v1"])
        return ended.value.code, capsys.readouterr().out

    return run


def marks(text):
    return [line[:10].strip() for line in text.splitlines()[2:]]


def test_a_provider_that_does_it_all_with_a_model_from_its_list(server, report):
    server.pages["/v1/models"] = {"data": [{"id": "a-whisper"}, {"id": "tiny"}]}
    server.serve(body("chat", calls=[NORTH]), body("chat", "It is 4172."))
    server.serve(body("chat", calls=[NORTH, SOUTH]), body("chat", "4172 and 9305."))
    for reply in (body("chat", calls=[SOUTH]), body("chat", "The code is 9305.")):
        server.serve_stream(events("chat", reply))
    server.serve(body("chat", '{"name": "Asha", "age": 34}'))
    code, text = report("groq")
    assert (code, marks(text)) == (0, ["ok"] * 4) and "groq:tiny at another address" in text
    assert len(server.requests) == 7 and all(KEY in each for each in server.headers)


def test_a_model_that_only_talks_passes_nothing(server, report):
    server.serve(body("chat", "The codes are 4172 and 9305."))
    code, text = report()
    assert (code, marks(text)) == (1, ["not shown"] * 4)


def test_a_failure_is_reported_without_the_key_the_account_or_the_address(server, report):
    said = f"{KEY} of me@school.example in org_01abcdefgh, project 123456789012, is blocked"
    server.serve({"error": {"message": said}}, status=403)
    code, text = report()
    assert (code, marks(text)) == (1, ["FAILED", *["skipped"] * 3]) and "is blocked" in text
    assert not any(each in text for each in (KEY, "school", "org_01", "123456789", "127.0.0.1"))


def test_it_needs_a_real_model(report):
    assert "Name a provider" in report("simulated")[0]
