import json
import secrets
import sys
from importlib import metadata
from pathlib import Path

import pytest

from agentlab.cli import doctor
from agentlab.cli import main as cli
from models.bodies import body


@pytest.fixture
def examine(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            cli.main(["doctor", *arguments])
        lines = capsys.readouterr().out.splitlines()
        failed = [line for line in lines if line.startswith("FAILED")]
        assert ended.value.code == bool(failed)
        return "\n".join(failed or lines)

    return run


def test_a_healthy_computer(examine, monkeypatch):
    monkeypatch.setattr(Path, "home", Path.cwd)
    output = examine()
    assert output.endswith("You are ready.") and "simulated" in output
    assert "~" in output and str(Path.cwd()) not in output and not list(Path().iterdir())


def test_missing_and_old_packages(examine, monkeypatch):
    monkeypatch.setattr(metadata, "requires", lambda name: ["absent>=1", "pandas>=999"])
    assert all(words in examine() for words in ("absent is missing", ">=999", "start.py"))


def test_a_kernel_from_another_environment(examine, monkeypatch):
    Path("kernels/python3").mkdir(parents=True)
    spec = {"argv": [str(Path("other/bin/python").resolve())], "display_name": "", "language": ""}
    Path("kernels/python3/kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(Path.cwd()))
    assert "ipykernel install" in examine()


def test_a_missing_extension(examine, monkeypatch):
    monkeypatch.setitem(doctor.EXTENSIONS, "absent", "its-package")
    assert "force-reinstall its-package" in examine()


def test_a_folder_that_cannot_be_written(examine):
    Path("file").touch()
    assert "Cannot write" in examine("file/work")


def test_a_broken_installation_is_reported_too(examine, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyter_core.paths", None)
    assert "install agentlab again" in examine()


def test_the_model_is_called_and_its_key_is_never_shown(examine, server):
    server.serve(body("chat", "OK"))
    server.serve({"error": {"message": "Bad key secret-key-123"}}, status=401)
    settings = f"MODEL=chat:tiny BASE_URL={server.url}/v1 API_KEY=secret-key-123"
    Path(".env").write_text("".join(f"AGENTLAB_{line}\n" for line in settings.split()))
    assert "replied" in examine()
    output = examine()
    assert "AGENTLAB_API_KEY" in output and "secret" not in output


@pytest.mark.parametrize("arguments", [[], ["my-agentlab"]])
def test_the_settings_are_those_that_a_lesson_would_find(examine, arguments):
    Path("my-agentlab").mkdir()
    Path(".env").write_text("AGENTLAB_MODEL=simulated")
    Path("my-agentlab/.env").write_text("AGENTLAB_MODEL=nonsense")
    assert "FAILED Model" in examine(*arguments)


@pytest.mark.parametrize("status", [200, 404])
@pytest.mark.parametrize(
    "settings",
    [
        "AGENTLAB_MODEL=chat:{key} AGENTLAB_API_KEY={key} AGENTLAB_BASE_URL=http://{host}/v1",
        "AGENTLAB_MODEL=chat:m OPENAI_API_KEY={key} AGENTLAB_BASE_URL=http://{host}/{key}/v1",
        "AGENTLAB_MODEL=chat:m AGENTLAB_BASE_URL=http://me:{key}@{host}/v1",
        "AGENTLAB_MODEL=chat:m AGENTLAB_BASE_URL=http://{host}/v1?key={key}",
        "AGENTLAB_MODEL=replay:{key} AGENTLAB_API_KEY={key}",
        "AGENTLAB_MODEL=chat:m AGENTLAB_TIMEOUT={key} AGENTLAB_API_KEY={key}",
    ],
)
def test_a_key_in_the_wrong_place_is_not_shown(settings, status, server, capsys):
    key = f"sk-Secret{secrets.token_hex(16)}"
    server.serve(body("chat", "OK") if status == 200 else {"error": f"No {key}"}, status=status)
    filled = settings.format(key=key, host=server.url.removeprefix("http://"))
    Path(".env").write_text(filled.replace(" ", "\n"))
    doctor.examine(Path.cwd())
    output = "".join(capsys.readouterr())
    assert "Model:" in output and "Secret" not in output


def test_the_old_ipywidgets_that_only_colab_can_draw(examine, monkeypatch):
    real = metadata.version
    monkeypatch.setattr(metadata, "version", lambda n: "7.7.1" if n == "ipywidgets" else real(n))
    assert "pip install -U ipywidgets" in examine()
