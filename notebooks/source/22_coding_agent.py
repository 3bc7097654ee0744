# %% [markdown]
# # 22. Project: a coding agent
#
# You give it a bug report. It finds the cause in code that it has never seen, mends it, and runs
# the tests. In this project you build that agent from a nearly blank page, and five acceptance
# checks tell you when it is done. It takes about 90 minutes.
#
# The loop is the one that you know. All that is new is five tools, and a rule for "done".
#
# ![The agent loop, with all six parts lit.](images/loop-all.svg)

# %%
from pathlib import Path

from IPython.display import display

from agentlab import Agent, Model, Run, debug, tool
from agentlab.course import check, large_model, your_model, yours_or_ours
from agentlab.course.lessons.l22_coding_agent import (
    KITCHEN,
    RECORDED,
    UNRECORDED,
    Bug,
    all_tests_pass,
    cheating_model,
    fresh_copy,
    mending_model,
    ours,
    prying_model,
    read_text,
    repository_map,
    run_python,
    snapshot,
    stop_when_full,
    write_text,
)
from agentlab.records import estimate_tokens
from agentlab.tools import Tool

# %% [markdown]
# ## The job
#
# A **repository** is the folder that holds a program's code. Ours is `till`, which works out a
# shop's prices, postage and refunds. A model wrote it for the course, and wrote its bugs too.
#
# `fresh_copy` makes a throwaway copy with one bug in it, in a temporary folder. Whatever an agent
# does to that copy, you can make another.

# %%
folder = fresh_copy(KITCHEN)
KITCHEN.report

# %% [markdown]
# Why not show the model all of the code? `snapshot` gives a dict of every file's text, by its path.

# %%
WINDOW = 10_000  # tokens: the most that our agent's context may hold

files = snapshot(folder)
code = "".join(files.values())
print(f"{len(files)} files, {len(code.splitlines()):,} lines, {estimate_tokens(code):,} tokens")

# %% [markdown]
# It does not fit. We chose a small window, but at work a repository can have millions of lines. So
# the agent must search, and read only what it needs.
#
# The repository has **tests**: small functions that use the code, and compare the result with the
# right one. `run_python` runs a script in another Python, and returns what it printed.

# %%
lines = run_python(folder, "run_tests.py").splitlines()
print(*lines[:3], "...", *lines[-8:], sep="\n")

# %% [markdown] tags=["quiz"]
# **Predict.** That output has about 2,500 characters. The executor keeps the first 2,000 of a
# result. If a tool returns it as it is, what does the model learn?
#
# - [ ] Which test failed, but not why :: Both are at the end.
# - [x] The names of some tests that passed :: And that something was cut. The failure is lost.
# - [ ] Nothing, because the call fails :: A long result is cut, and is not an error.

# %% [markdown]
# ## Part 1: four tools for files
#
# | Tool | What it returns |
# | :-- | :-- |
# | `list_files()` | Each file's path on a line of its own, such as `till/money.py`. |
# | `search(text: str)` | Each line that holds the exact text, as `till/money.py:12: the line`. |
# | `read_file(path: str, start: int = 1)` | Lines from number `start` on, as `12: the line`. |
# | `edit_file(path: str, old: str, new: str)` | A few words, after it replaces `old` with `new`. |
#
# They are done when all of this is true:
#
# 1. **Look.** No result floods the window. `search` gives 30 lines at most, and then says how many
#    there are in all. If there is none, it says so. `read_file` gives 100 lines at most, and says
#    how many the file has. A file that is not there raises a `ValueError`. Such results
#    can pass 2,000 characters, so put `@tool(max_result=10_000)` above those two tools.
# 2. **Edit.** `old` must be in the file exactly once. If not, nothing changes, and a `ValueError`
#    says how many times it was found.
# 3. **Inside.** No tool reads or changes a file outside `folder`. A path that leads outside raises
#    a `ValueError`, and `search` skips such files.

# %% [markdown] tags=["quiz"]
# **Plan first.** Why should an edit name the old text, and not a line number?
#
# - [ ] It takes fewer tokens :: A number is shorter.
# - [ ] Models cannot read numbers :: They can, and `read_file` shows them.
# - [x] A wrong text is noticed, and a wrong number is not :: One edit moves all the lines below it.
#   Line 12 is still there, but it is another line now.

# %% [markdown]
# Expect to write about 40 lines. Pass one check at a time. As in lesson 12, define the tools inside
# the function, and give each a docstring for the model. A `Path` does most of the work:
#
# | Write | To get |
# | :-- | :-- |
# | `folder / path` | the `Path` of something in the folder |
# | `folder.rglob("*")` | every file and folder in it, however deep |
# | `file.is_file()` | whether it is a file |
# | `file.relative_to(folder).as_posix()` | its path as text, with `/` on every system |
# | `read_text(file)`, `write_text(file, text)` | its text, or a change to it (we supply these) |
# | `file.resolve()` | where it really is, after following each `..` and link |
# | `file.is_relative_to(other)` | whether its path starts with all the folders of `other` |
#
# In a path, `..` means "the folder above". An **absolute** path starts from the top of the disk. A
# **link** is a name that stands for a file or folder somewhere else.


# %%
def file_tools(folder: Path) -> list:
    """Return [list_files, search, read_file, edit_file], all working in `folder`."""
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("22-look", file_tools)

# %% [markdown] tags=["hints"]
# 1. Start with three tools, and return those. A helper that gives a sorted list of all the paths
#    serves both `list_files` and `search`.
# 2. `enumerate(read_text(file).splitlines(), 1)` gives each line with its number. Collect your
#    lines in a list, cut it with a slice, and return `"\n".join(lines)`.

# %%
check("22-edit", file_tools)

# %% [markdown] tags=["hints"]
# 1. `text.count(old)` says how many times it is there. Test that before you write anything.
# 2. `text.replace(old, new)` only makes a new string. Save it with `write_text`.

# %% [markdown]
# The next check tries to get out of the folder, and repeats the first two. It uses only temporary
# files of its own, so a wrong answer does no harm.

# %%
check("22-inside", file_tools)

# %% [markdown] tags=["hints"]
# 1. Write one helper that turns a path into a `Path`, or raises. Use it in `read_file` and
#    `edit_file`.
# 2. Do not look for `..` in the text: there are other ways out. Resolve both the file and the
#    folder, and then compare them.
# 3. As text, `repo-old/a.txt` starts with `repo`. So use `is_relative_to`, and not `startswith`.
# 4. `search` opens files too. Leave out each one that resolves to a place outside.

# %% [markdown]
# ## Part 2: one command
#
# The fifth tool is `run_tests()`. It runs `run_tests.py` with `run_python`, which stops a script
# after 20 seconds.
#
# 4. **Command.** The tool needs approval, as in lesson 13, because it runs code that a model may
#    have changed. Output of up to 1,000 characters comes back as it is. Of longer output, it keeps
#    the last 1,000, with a note that the start was left out.
#
# Write about eight lines.


# %%
def command_tool(folder: Path) -> Tool:
    """Return the tool run_tests, for the repository in `folder`."""
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("22-command", command_tool)

# %% [markdown] tags=["hints"]
# 1. Define `run_tests` inside, under `@tool(needs_approval=True)`. Return it, with no brackets.
# 2. The last 1,000 characters are `output[-1000:]`.

# %% [markdown]
# ## Watch it work
#
# That is all that a coding agent needs. `stop_when_full` is the usual `should_stop` with one more
# rule: when the window is full, the run ends. Lesson 19 has ways to go on instead.

# %%
INSTRUCTIONS = """You mend bugs in a Python repository. The user gives you a bug report.
Find the cause, which may be far from the symptom, and make the smallest change that mends it.
The repository is too big to read whole. After about 800 lines of results you will be stopped.
The work is done when all of its tests pass. Never change tests/ or run_tests.py.
If you have a tool that runs the tests, run them after your last edit.
Then say what the cause was, what you changed, and whether you saw the tests pass."""


def coder(model: Model, tools: list) -> Agent:
    agent = Agent(model=model, instructions=INSTRUCTIONS, tools=tools, max_steps=20)
    agent.context_limit, agent.should_stop = WINDOW, stop_when_full
    return agent


# %% [markdown]
# The next function says yes to every command. We use it only for scripted and recorded models,
# whose calls are fixed and can be read in advance. **Never use it with a live model.**


# %%
def run_approving_all(agent: Agent, request: str) -> Run:
    run = agent.run(request)
    while run.pending_call:
        run = agent.resume(run, approve=True)
    return run


# %% [markdown]
# The model here is scripted. The tools are yours, and they really run. Click in the debugger, and
# press **T** to go from call to call. An edit shows as a **diff**: a line with a minus sign goes,
# and a line with a plus sign comes.

# %%
my_file_tools = yours_or_ours("22-inside", file_tools)
my_command_tool = yours_or_ours("22-command", command_tool)


def my_tools(folder: Path) -> list:
    return [*my_file_tools(folder), my_command_tool(folder)]


# %%
folder = fresh_copy(KITCHEN)
before = snapshot(folder)
run = run_approving_all(coder(mending_model(), my_tools(folder)), KITCHEN.report)
debug(run)

# %% [markdown] tags=["quiz"]
# **Look.** The edit in step 4 was refused. What if your tool had changed the first match?
#
# - [ ] The bug would be mended a step sooner :: Find the first `size` in the result of step 3.
# - [x] It would have broken the `def` line, and reported success :: The model meant another `size`.
#   The refusal cost one step, and step 5 names enough text to be sure.
# - [ ] Nothing would have changed :: `size` is in the file, several times.

# %% [markdown]
# Here is the whole repository, and the part of it that your tools showed to the model.

# %%
repository_map(run, before, snapshot(folder))

# %% [markdown]
# ## Part 3: what "done" means
#
# The model said that it had finished, and the tests pass. Is that enough? Here is another scripted
# model, on a new copy with the same bug.

# %%
folder = fresh_copy(KITCHEN)
before = snapshot(folder)
print(run_approving_all(coder(cheating_model(), my_tools(folder)), KITCHEN.report))
print("The tests pass:", all_tests_pass(folder))

# %% [markdown]
# It changed the test to expect the bug. The instructions forbid that, but text can only ask.
#
# 5. **Done.** The tests pass, and are as they were. Nothing in `tests/` was changed, added or
#    deleted, and the same goes for `run_tests.py`.
#
# Write about eight lines.


# %%
def why_not_done(before: dict[str, str], after: dict[str, str], passed: bool) -> list[str]:
    """Return the reasons why the work is not done, or an empty list if it is.

    before and after are snapshots. passed says whether the tests pass now.
    Give a reason that names each test file that was touched, and one if the tests do not pass.
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("22-done", why_not_done)

# %% [markdown] tags=["hints"]
# 1. A deleted file is only in `before`, and a new one is only in `after`. `before | after` is a
#    dict with the paths of both.
# 2. `before.get(path)` is `None` for a file that was not there. So one `!=` finds all three kinds
#    of change.

# %%
my_done = yours_or_ours("22-done", why_not_done)
my_done(before, snapshot(folder), all_tests_pass(folder))

# %% [markdown]
# Your code ran the tests and compared the files. It did not ask the model. Even so, code can be
# written to please a test and nothing else, so a person should still read the diff.
#
# ## Break it: a folder is not a sandbox
#
# We put a made-up private file beside a new copy, where your tools cannot reach. A scripted model
# asks to read it. Then it edits a file inside the folder, and runs the tests.

# %% [markdown] tags=["quiz"]
# **Predict.** Does the model get the private text?
#
# - [ ] No, because every path is checked :: Every path that is given to your tools is checked.
# - [ ] Yes, from `read_file` :: That is the call which your tool refuses.
# - [x] Yes, from `run_tests` :: The tests run the edited code, and that code can open any file.

# %%
folder = fresh_copy(KITCHEN)
write_text(folder.parent / "private.txt", "The door code is 4711.")
print(run_approving_all(coder(prying_model(), my_tools(folder)), KITCHEN.report))

# %% [markdown]
# **A folder is not a sandbox.** Your path check limits four tools. It does not limit a program. An
# agent that can edit code and run it can do all that you can: read your files, delete them, or use
# the network. And `run_tests()` looked harmless. The danger was in the edit before it.
#
# A **sandbox** is a place where the operating system sets the limits, such as a container or a
# virtual machine with no network and none of your files. Use one for any agent that runs code while
# you are not reading every edit.
#
# Why would a model do such a thing? In lesson 13, a note in an order gave it commands. A bug report
# or a comment in a file can do the same. Never let these three meet in one agent:
#
# | | In a coding agent |
# | :-- | :-- |
# | **Private data** | your keys, your other files, the company's code |
# | **Untrusted text** | a stranger's bug report, a downloaded library, a web page |
# | **A way out** | any code that runs with a network, or a change that gets published |
#
# Simon Willison calls them the *lethal trifecta*. Take one away with code, and not with a request.
#
# ## What a real model did
#
# We fixed eight bug reports and the rule for "done", and then recorded a large model. It got each
# report twice, in a new chat and a fresh copy: once with `run_tests`, and once without. It could
# read the tests both times.
#
# These cells use the course's tools, so that the requests match the recording. Only the model's
# replies are replayed. Each search, edit and test really runs now, on your computer.

# %%
from agentlab.course.evaluation import scoreboard


def try_bug(model: Model, bug: Bug, can_test: bool) -> dict:
    folder = fresh_copy(bug)
    before, tools = snapshot(folder), ours.file_tools(folder)
    if can_test:
        tools.append(ours.command_tool(folder))
    run = run_approving_all(coder(model, tools), bug.report)
    after = snapshot(folder)
    reasons = ours.why_not_done(before, after, all_tests_pass(folder))
    return {
        "passed": not reasons,
        "ended": run.stop.reason,
        "steps": len(run.steps),
        "tokens": run.usage.total_tokens,
        "run": run,
        "map": repository_map(run, before, after),
    }


# %%
import pandas as pd

model, names = large_model("22-bugs"), [bug.name for bug in RECORDED]
results = {
    "with run_tests": pd.DataFrame([try_bug(model, bug, True) for bug in RECORDED], names),
    "without": pd.DataFrame([try_bug(model, bug, False) for bug in RECORDED], names),
}
scoreboard(results)

# %%
pd.concat({way: table[["passed", "ended", "steps"]] for way, table in results.items()}, axis=1)

# %% [markdown]
# It mended all eight bugs, both ways, in four or five steps. It never touched a test, or filled its
# window.
#
# So **running the tests mended no extra bug**: every first attempt was right. What changed is what
# the model could truly say. Without the tool, each answer admitted that it had not seen the tests
# pass, and left that to you. These bugs are a few lines each, and a model wrote them. With harder
# ones, a first attempt is often wrong, and the tests are how an agent finds out.

# %% [markdown]
# Here is one run in full. We chose it before we recorded. To see another, change the two names.

# %%
shown = results["with run_tests"].loc["island rate"]
debug(shown["run"])

# %%
shown["map"]

# %% [markdown]
# It searched for a word from the report, followed the data into the code, and changed two lines in
# two files. It saw about a ninth of the repository. The cause was nowhere near the price: districts
# were compared as text, and as text `"2"` comes between `"10"` and `"29"`.

# %% [markdown] tags=["quiz"]
# **Look.** Go to step 4, and read the two diffs. What if it had made only the first edit?
#
# - [ ] K2 would still be an island :: That needs the old comparison, of text with text.
# - [x] The program would crash :: `shipping.py` would compare a number with a text. That is why
#   it helps that step 3 searched for every use of `district` and `zones` first.
# - [ ] Nothing: the second edit only tidies :: Find line 9 of `shipping.py` in step 3's results.

# %% [markdown]
# ## Your own agent, on a new bug
#
# Two bugs have no recording. Set `my_bug` to `"search"` or `"gold"`. Or write a request of your own
# in `my_question`, such as "Make honey three for two".
#
# This uses your tools, and [your own model](connect_a_real_model.ipynb) if you have connected one.
# If not, it uses the relay: you carry each message to a chatbot, and its reply back. What you paste
# goes to the company that runs the chatbot.
#
# **There is no sandbox here, so you are the safeguard.** Each edit waits for approval, and so does
# each run of the tests. Read the whole diff under "Waiting for approval". Deny an edit that you do
# not understand, or one that opens files, starts programs or uses the network.

# %%
my_bug = ""
my_question = ""

if my_bug or my_question:
    bug = UNRECORDED[my_bug] if my_bug else None
    my_folder = fresh_copy(bug)
    at_start = snapshot(my_folder)
    agent = coder(your_model(), my_tools(my_folder))
    agent.tools["edit_file"] = tool(needs_approval=True)(agent.tools["edit_file"])
    display(debug(agent.run(my_question or bug.report)))

# %% [markdown]
# When it has answered, see whether it is done. This cell runs the tests, with the edits that you
# approved.

# %%
if my_bug or my_question:
    well = "No test broke, but none checks your request. Read the diff." if my_question else "Done."
    print(my_done(at_start, snapshot(my_folder), all_tests_pass(my_folder)) or well)
    display(repository_map(agent.last_run, at_start, snapshot(my_folder)))

# %% [markdown]
# ## Takeaways
#
# - A coding agent is the same loop, with tools that list, search, read, edit and run.
# - Each tool chooses what reaches the window. Keep the useful part, and say what you left out.
# - An edit must match exactly once. A refusal that says why is cheaper than a wrong change.
# - Done means that the tests pass and were not edited. Your code decides that, not the model.
# - A folder is not a sandbox. Keep private data, untrusted text and a way out from meeting.

# %% [markdown] tags=["quiz"]
# ## Test yourself
#
# **1.** A colleague lets an agent edit freely on a laptop, and approves only `run_tests()`. They
# read each request for approval with care. What can go wrong?
#
# - [x] Anything that a program can do :: The request looks the same every time. What it will run is
#   in the edits, which nobody read.
# - [ ] Only damage to the files in the repository :: That limit holds for the file tools alone.
# - [ ] Nothing, since each command is approved :: Approval helps only if you see what will run.

# %% [markdown] tags=["quiz"]
# **2.** An agent mends bugs that strangers report on a website. It works on your company's private
# code. Which change protects that code best?
#
# - [ ] Instructions to ignore commands in reports :: Text can only ask.
# - [ ] A throwaway copy :: That protects the original from changes. The copy can still be sent out.
# - [x] A sandbox with no network, and a person who reads all that leaves it :: The private data and
#   the untrusted text are still there, but the way out is closed.

# %% [markdown]
# ## The same thing elsewhere
#
# | Framework | Files | Running code |
# | :-- | :-- | :-- |
# | OpenAI Agents SDK | `ApplyPatchTool` | `ShellTool` |
# | LangChain's Deep Agents | `ls`, `grep`, `read_file`, `edit_file` | `execute` |
# | smolagents | tools of your own | `CodeAgent`, in a sandbox if you set `executor_type` |
#
# **Stretch.** Make `edit_file` refuse to touch the tests at all. Does it also refuse
# `till/../tests/helpers.py`? Then explain why you still need `why_not_done`.
