"""Make lesson 18's vectors again, after a change to its handbook or its questions.

uv run --extra embeddings scripts/embed.py
"""

import sys

from agentlab.course.lessons.l18_search.answers import split
from agentlab.course.lessons.l18_search.handbook import HANDBOOK, PIECE_SIZE, QUESTIONS, TASKS
from agentlab.course.lessons.l18_search.plain_error import PlainError
from agentlab.course.lessons.l18_search.vectors import FILE, file_text

TEXTS = [*split(HANDBOOK, PIECE_SIZE), *QUESTIONS, *(task.request for task in TASKS)]

if __name__ == "__main__":
    try:
        FILE.write_text(file_text(TEXTS), encoding="utf-8", newline="\n")
    except PlainError as error:
        sys.exit(str(error))
    print(f"Wrote {len(TEXTS)} vectors to {FILE}")
