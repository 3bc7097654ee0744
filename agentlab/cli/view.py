"""`agentlab view`: a saved run, or another program's trace, as one web page."""

import sys
from pathlib import Path

from agentlab.run import Run
from agentlab.traces import Trace, find, reading
from agentlab.traces.entries import Conversation
from agentlab.traces.listing import listing, own, titles
from agentlab.views.debugger.data import MAX_IMPORTED_STEPS
from agentlab.views.debugger.export import export_html
from agentlab.views.narration import count

MAX_TOGETHER_BYTES = 20_000_000  # of a file whose conversations all go on one page


def view(file: Path, page: Path | None, conversation: int | None) -> None:
    try:
        with reading(file):
            found = find(file)
            trace = Trace(_chosen(found, conversation, file)) if found else None
        trace = trace or Trace(Run.load(file))
    except OSError as error:
        sys.exit(f"Could not read {file}: {error.strerror}.")
    except ValueError as error:
        sys.exit(str(error))
    page = (page or Path(f"{file.stem}.html")).expanduser()
    try:
        if page.exists() and page.samefile(file):
            sys.exit(f"The page would replace {file}. Name another with -o.")
        export_html(trace, page)
    except OSError as error:
        sys.exit(f"Could not write {page}: {error.strerror}. Name another with -o.")
    except ValueError as error:
        sys.exit(str(error))
    if trace.is_many:
        print(listing(trace.titles))
    print(f"Wrote {page}, with {count(len(trace), 'request')}. Open it in a web browser.")


def _chosen(found: list[Conversation], number: int | None, file: Path) -> list[Conversation]:
    last = len(found) - 1
    if number is not None:
        if 0 <= number <= last:
            return [found[number]]
        sys.exit(
            f"{listing(titles(found))}\nThere is no conversation {number}. Choose 0 to {last}."
        )
    steps = sum(len(own(each, "assistant")) for each in found)
    if last and (steps > MAX_IMPORTED_STEPS or file.stat().st_size > MAX_TOGETHER_BYTES):
        sys.exit(
            f"{listing(titles(found))}\nOne page holds up to {MAX_IMPORTED_STEPS:,} steps and "
            f"{MAX_TOGETHER_BYTES // 1_000_000} MB of conversations, and {file} has more. "
            f"Add --conversation N, where N is 0 to {last}."
        )
    return found
