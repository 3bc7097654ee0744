"""Download a SmolLM2 model and import it into the running Ollama server.

    python scripts/local_model.py 1.7B

The course's recordings and the live tests use these models. Set OLLAMA_HOST if the server
is not at its usual port.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from huggingface_hub import snapshot_download


def install(size: str) -> None:
    name = f"smollm2-{size.lower()}"
    if subprocess.run(["ollama", "show", name], capture_output=True).returncode == 0:
        print(f"Ollama already has {name}.")
        return
    download = snapshot_download(
        f"HuggingFaceTB/SmolLM2-{size}-Instruct",
        allow_patterns=["*.json", "model.safetensors", "merges.txt"],
    )
    with tempfile.TemporaryDirectory() as folder:
        # Ollama will not follow the links that the download cache is made of.
        shutil.copytree(download, Path(folder, "weights"))
        shutil.copy(Path(__file__).with_name("Modelfile"), folder)
        subprocess.run(["ollama", "create", name, "-q", "q8_0"], cwd=folder, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=["135M", "360M", "1.7B"])
    install(parser.parse_args().size)
