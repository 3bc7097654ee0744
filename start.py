"""Install the course into .venv and open it. Needs only Python 3.11 or newer.

python start.py [DIR] [JupyterLab options]    open lesson 00
python start.py doctor | report | init ...    the other agentlab commands
python start.py test [pytest options]         run the tests
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".uv"


def locked(name: str) -> dict:
    import tomllib  # here, so that an older Python gets as far as the message in main

    lock = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))
    return next(package for package in lock["package"] if package["name"] == name)


def pip() -> list:
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    # Debian and Ubuntu ship Python without pip, but pip can run straight from its wheel.
    wheel = locked("pip")["wheels"][0]
    with urllib.request.urlopen(wheel["url"], timeout=60) as response:
        data = response.read()
    if f"sha256:{hashlib.sha256(data).hexdigest()}" != wheel["hash"]:
        raise OSError("the download of pip was damaged")
    TOOLS.mkdir(exist_ok=True)
    (TOOLS / "pip.whl").write_bytes(data)
    return [sys.executable, TOOLS / "pip.whl" / "pip"]


def uv() -> str:
    if not shutil.which("uv", path=TOOLS / "bin"):
        print("Fetching uv, which installs the rest. This happens once.", flush=True)
        # --target touches nothing outside this folder, so it is safe with no virtual environment.
        install = ["install", "--quiet", "--upgrade", "--target", TOOLS]
        settings = dict(PIP_REQUIRE_VIRTUALENV="0", PIP_USER="0", PIP_ROOT_USER_ACTION="ignore")
        wanted = f"uv=={locked('uv')['version']}"
        subprocess.run([*pip(), *install, wanted], env={**os.environ, **settings}, check=True)
    return shutil.which("uv", path=TOOLS / "bin")


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("agentlab needs Python 3.11 or newer. Get it from https://www.python.org.")
    try:
        run = [uv(), "run", "--frozen", "--all-extras", "--project", ROOT]
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not fetch uv: {error}\nThe first start needs the internet. Try again.")
    if not (ROOT / ".venv").exists():
        run += ["--python", sys.executable]
    if arguments[:1] == ["test"]:
        return subprocess.call([*run, "pytest", *arguments[1:]], cwd=ROOT)
    if arguments[:1] in (["doctor"], ["report"], ["init"]):
        return subprocess.call([*run, "--no-dev", "agentlab", *arguments])
    jupyter = subprocess.Popen([*run, "--no-dev", "agentlab", "start", *arguments])
    while True:
        try:
            return jupyter.wait()
        except KeyboardInterrupt:  # Jupyter gets Ctrl-C too, and asks before it stops
            continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
