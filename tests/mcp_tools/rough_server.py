"""A server with no SDK, so that it starts at once and can misbehave. It is given a JSON plan."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

PLAN = json.loads(sys.argv[1])
NAMES = ["echo", "give", "refuse", "hang", "ignore", "die", "environment"]
PAGES = PLAN.get("pages", [[{"name": name, "inputSchema": {"type": "object"}} for name in NAMES]])


def note_process(number):
    with Path("pids").open("a") as file:
        print(number, file=file)


def hang():
    Path("hanging").touch()
    time.sleep(60)
    Path("gave up").touch()


def text(words):
    return {"result": {"content": [{"type": "text", "text": words}]}}


def call(name, arguments):
    match name:
        case "give":
            return {"result": arguments}
        case "refuse":
            return {"error": {"code": -32602, "message": "Not today.", "data": {"try": "Monday"}}}
        case "hang":
            return hang()
        case "ignore":
            with Path("ignored").open("a") as file:
                print("once", file=file)
            return None
        case "die":
            sys.exit(f"Out of tea. {os.environ.get('SHOP_TOKEN', '')}")
        case "environment":
            return text(json.dumps(dict(os.environ)))
    return text(f"{name} {json.dumps(arguments, ensure_ascii=False)}")


def answer(method, params):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "rough", "version": "1"}}
        return {"result": {"protocolVersion": "2025-06-18", **about}}
    if method == "tools/list":
        number = int(params.get("cursor") or 0)
        page = {"tools": PAGES[number % len(PAGES)]}
        if number + 1 < len(PAGES) or PLAN.get("endless"):
            page["nextCursor"] = str(number + 1)
        elif "last_cursor" in PLAN:
            page["nextCursor"] = PLAN["last_cursor"]
        return {"result": page}
    if method == "tools/call":
        return call(params["name"], params.get("arguments", {}))
    return {"error": {"code": -32601, "message": "No such method."}}


note_process(os.getpid())
if PLAN.get("stubborn"):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    note_process(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid)
if PLAN.get("start"):
    call(PLAN["start"], {})
for line in sys.stdin.buffer:
    if PLAN.get("noisy"):
        sys.stdout.buffer.write(b'Starting!\n\n\xff\xfe\n{"level": "info"}\n[1]\n')
        sys.stderr.write("chatter " * 20_000)
    request = json.loads(line)
    if "id" in request and (reply := answer(request["method"], request.get("params") or {})):
        reply |= {"jsonrpc": "2.0", "id": request["id"]}
        sys.stdout.buffer.write(json.dumps(reply).encode() + b"\n")
        sys.stdout.flush()
