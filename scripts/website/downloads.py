"""What the site takes from npm and PyPI. Each file is checked against a hash, and fetched once."""

import base64
import hashlib
import io
import tarfile
import urllib.request
from pathlib import Path

from agentlab.files.disk import write_file

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".uv" / "downloads"
# Pyodide's must be the version that jupyterlite-pyodide-kernel was made for.
NPM_VERSIONS = {"pyodide": "314.0.8", "fflate": "0.8.4"}
NPM_SHA512 = {
    "pyodide": "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",  # noqa: E501
    "fflate": "31zLjOeUJqsPvFbeH42HtJbWsD1yuoqmx8qkBr34rC7FbWbN8R8wdFydoXLcT2zM+LjOdXZxUQ6e7lcub5vuoQ==",  # noqa: E501
}


def fetch(url: str, algorithm: str, digest: str) -> bytes:
    kept = CACHE / digest[:32]
    if kept.exists():
        return kept.read_bytes()
    try:
        with urllib.request.urlopen(url, timeout=120) as response:
            data = response.read()
    except OSError as error:
        raise OSError(f"{url} could not be fetched ({error}). Check the network.") from None
    if hashlib.new(algorithm, data).hexdigest() != digest:
        raise OSError(f"the download of {url} was damaged. Try again.")
    write_file(kept, data)
    return data


def npm_files(package: str, *names: str) -> dict[str, bytes]:
    url = f"https://registry.npmjs.org/{package}/-/{package}-{NPM_VERSIONS[package]}.tgz"
    data = fetch(url, "sha512", base64.b64decode(NPM_SHA512[package]).hex())
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        return {name: archive.extractfile(f"package/{name}").read() for name in names}
