"""Lesson 10: real models.

checks.py         the exercises' checks, and the course's answers
replay_server.py  the server that the SDK talks to, which replays a recording
wire_formats.py   one conversation in three formats, side by side
"""

from .checks import EXERCISES
from .replay_server import serve_recording
from .wire_formats import side_by_side

__all__ = ["EXERCISES", "serve_recording", "side_by_side"]
