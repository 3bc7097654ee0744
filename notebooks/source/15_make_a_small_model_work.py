# %% [markdown]
# # 15. Make a small model work
#
# By the end of this lesson you can measure an agent, and improve it one part at a time. You will
# see what better parts do for a small model, and what a better model does, and build two such parts
# yourself. It takes about 30 minutes, plus 20 for "Going deeper".
#
# ![The agent loop, with all six parts lit.](images/loop-all.svg)

# %%
import json

from agentlab import (
    Agent,
    Context,
    Decision,
    Message,
    Model,
    Reply,
    ToolCall,
    compare,
    connect,
    debug,
)
from agentlab.course import check, try_real_model, yours_or_ours
from agentlab.course.evaluation import Task, evaluate
from agentlab.course.lessons.l15_make_a_small_model_work import assembler_for
from agentlab.course.shop import INSTRUCTIONS, Shop, get_order_status, get_refund_policy
from agentlab.models import ScriptedModel

# %% [markdown]
# ## "It worked when I tried it"
#
# A **task** is a request, plus what must be true afterwards. Code can then say whether a run
# passed. `evaluate` gives each task a fresh agent and a fresh shop, and returns a table.


# %%
def shophelp(shop: Shop) -> Agent:
    tools = [get_order_status, get_refund_policy]
    return Agent(model=connect("simulated"), instructions=INSTRUCTIONS, tools=tools)


tasks = [Task("Where is order A102?", must_say=["out for delivery"])]
table = evaluate(shophelp, tasks)
columns = ["request", "passed", "why"]
table[columns]

# %% [markdown]
# We show three of its columns. `why` is empty unless a task fails. The others count the `steps` and
# `tokens`, and hold each whole `run`: `debug(table["run"][0])` would open the first.

# %% [markdown] tags=["quiz"]
# **Predict.** This next agent has no tools, and one scripted reply. Does it pass?
#
# - [x] Yes :: The task asks only for three words. So far, it cannot tell a working agent from a
#   parrot.
# - [ ] No, because it never looks the order up :: Nothing in the task says that it must.


# %%
def parrot(shop: Shop) -> Agent:
    return Agent(model=ScriptedModel("It is out for delivery."))


evaluate(parrot, tasks)[columns]

# %% [markdown]
# ### Exercise 1: tasks that can fail
#
# | A task can have | Which means |
# | :-- | :-- |
# | `must_say=[...]`, `must_not_say=[...]` | words that the answer must hold, or must not |
# | `must_call=[...]`, `must_not_call=[...]` | names of tools that must have run, or must not |
# | `earlier=[...]` | requests to make first, for a follow-up |
# | `stop="handoff"` | the reason for ending, if not `answered` |
#
# In any of those words, `|` means "or", as in `"cancelled|canceled"`.
#
# Write a list of tasks. A working agent with `shophelp`'s two tools must be able to pass them all,
# and each of these three agents must fail at least one:
#
# 1. One that gives the same answer to everything, and calls no tool.
# 2. One that calls every tool, whatever it is asked.
# 3. One whose executor swallows errors.

# %%
my_tasks = ...  # a list of tasks
### BEGIN SOLUTION
my_tasks = [
    Task("Where is order A105?", must_say=["cancelled"], must_call=["get_order_status"]),
    Task("Hello!", must_not_call=["get_order_status", "get_refund_policy"]),
    Task("Where is order A999?", must_say=["no order"]),
]
### END SOLUTION

# %%
check("15-tasks", my_tasks)

# %% [markdown] tags=["hints"]
# 1. Call a tool yourself, as in `get_order_status("A105")`, to see what a right answer holds.
# 2. Which request needs no tool at all? And which makes a tool raise an error?

# %% [markdown]
# The check's agents follow scripts, so you may word a request as you like. Judge the words that you
# ask for yourself. Here are three tries for "Where is order A999?":
#
# - `must_say=["A999"]` is too loose. "A999 is on its way" passes.
# - `must_say=["There is no order A999."]` is too tight. "I cannot find that order" fails.
# - `must_say=["no order|not find|not found"]` is better. It takes the fact in several wordings.
#
# `evaluate(shophelp, my_tasks)` runs yours. If one fails there, read the run before you change the
# task: the simulated model is only rules, and may not follow a good request.

# %% [markdown]
# Tasks can also come from a table, so you can keep them in a spreadsheet and give `evaluate` the
# path of its CSV file. **pandas** is the usual library for tables, and calls one a `DataFrame`. The
# second task below fails, because `shophelp` has no tool for prices.

# %%
import pandas as pd

sheet = pd.DataFrame(
    {"request": ["Where is A106?", "What does A106 cost?"], "must_say": ["shipped", "70"]}
)
evaluate(shophelp, sheet)[columns]

# %% [markdown]
# ## What real models did
#
# The course has 40 tasks, five of each of eight kinds. A language model wrote them. We tuned our
# agents on 16, and kept the other 24 unseen until the end. A score on tasks that you tuned on is
# always too kind.
#
# Then we climbed a **ladder**. The model is SmolLM2 on every rung, with the same tools. Each rung
# adds one idea to the one below. Most change a single part. The second rung needs two, `assemble`
# and `parse`, because a new format for replies needs its own reader.

# %%
from agentlab.course.ladder import RUNGS

for rung in RUNGS:
    print(f"{rung.name}: {rung.change}")

# %% [markdown]
# The next cell runs all 24 tasks on every rung. Then it goes back to the bottom rung, and changes
# only the model. The replies are recorded, but the loop, the tools and the grading all really run.

# %%
from agentlab.course.ladder import MODEL_RUNGS
from agentlab.course.ladder_results import comparison_figure, replay_ladder, summarise

results = replay_ladder()
models = replay_ladder(rungs=MODEL_RUNGS)
comparison_figure({"Better parts, same model": results, "A better model, bottom rung": models})

# %% [markdown]
# **Better parts take the small model from 2 tasks to 19.** On the bottom rung it often makes the
# right call, but it never answers afterwards. With JSON actions, answering is an action too, named
# `finish`, and it passes 13. (The brackets name the part that a rung changes most.)
#
# "Checked calls" sounded sensible, and did not help: the model ignored the new errors. They became
# useful only when "short menu" acted on them.
#
# **With none of those parts, SmolLM3 passes 18.** It is newer, and about twice the size. **A large
# model passes 24, also with none.** So if you can use a better model, try that first. Two cautions
# about the large one: its tokens are estimates, and it may be the very model that wrote the tasks,
# which would favour it.

# %% [markdown]
# The black lines show how far each score could be from the truth, with so few tasks. The jump from
# the bottom rung is far too big to be luck. The gaps between the other rungs might be. Here is the
# ladder as a table. `low` and `high` are the ends of those lines, as a share of the tasks.

# %%
summarise(results)

# %% [markdown]
# And here are the tasks passed by kind, each out of three. `pivot_table` regroups a table. You will
# not have to write such lines yourself.

# %%
results.pivot_table("passed", index="kind", columns="rung", aggfunc="sum", sort=False)

# %% [markdown]
# Every number has runs behind it. Here is one task on the bottom rung and on the top one.

# %%
runs = results.set_index(["rung", "request"])["run"]  # to look a run up by those two
request = "When will my backpack arrive?"
compare(runs["tutorial", request], runs["short menu", request], names=("Bottom rung", "Top rung"))

# %%
debug(runs["short menu", request])

# %% [markdown] tags=["quiz"]
# **Press `Next error`.** Even on the top rung, the model begins by making up an order ID. Why does
# the customer not hear about someone else's order?
#
# - [ ] The tool raises an error :: The call never reaches the tool. See which box is lit.
# - [ ] The model sees its own mistake :: It does not. Code finds the mistake, and tells it.
# - [x] The parser rejects the call :: Nobody had mentioned that ID. Then, in step 2, the assembler
#   leaves the model only one action: to find the ID.

# %% [markdown]
# ## Build the changes that helped
#
# On the bottom rung, the model has to notice that it should stop calling tools and write plain
# text. It never does. With JSON actions, it has only one kind of reply to write:
#
#     {"name": "get_order_status", "arguments": {"order_id": "A102"}}
#     {"name": "finish", "arguments": {"answer": "It is out for delivery."}}
#
# The package's assembler explains that format to the model, and sends a schema for it. You write
# the reader.
#
# ### Exercise 2: make finishing an action
#
# Thanks to the schema, a whole reply always has a `name` and a dict of `arguments`. But it can be
# cut off half way, and then `json.loads` raises a `ValueError`. Write about ten lines.


# %%
def parse_action(reply: Reply, context: Context) -> Decision:
    """Turn the JSON in reply.text into Decision(calls=[ToolCall(name, arguments)]), or an answer.

    Return Decision(error=...), in words that help the model, for a reply that was cut off, and
    for a finish whose answer is missing or blank.
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("15-finish", parse_action)

# %% [markdown] tags=["hints"]
# 1. Put `action = json.loads(reply.text)` in a `try`, and return an error from the `except`.
# 2. Any name but `"finish"` is a tool's.
# 3. `action["arguments"].get("answer", "")` gives `""` when the answer is missing.

# %% [markdown]
# ### Exercise 3: take the wrong choice away
#
# A small model often ignores an error, and makes the same call again. An error can only ask. The
# schema can enforce: it lists the names that a reply may have, and the assembler writes that
# **menu** anew at every step.
#
# Decide what goes on it. The check tries your rule on stand-ins for a model, with other tools than
# the shop's. Any rule passes if these three things are true:
#
# 1. A model that repeats a failed call whenever it may still gets to answer. (Three failures in a
#    row end the run.)
# 2. While nothing has failed, the model can do as it likes.
# 3. The user's next request is a new start.


# %%
def menu(tools: list[str], messages: list[Message]) -> list[str]:
    """Return the names that the model may choose from next: any of the tools, and "finish".

    messages is the conversation so far. The result of a call that went wrong has .failed set.
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("15-menu", menu)

# %% [markdown] tags=["hints"]
# 1. Start by offering everything, and read what the check says.
# 2. Which one message tells you that a call has just failed? Three lines are enough.

# %% [markdown]
# Together they make a rung of your own. A recording has replies only for the contexts that our
# parts made, so we try yours on a stand-in, which repeats its call for as long as it may.


# %%
def my_rung(model: Model, shop: Shop) -> Agent:
    agent = RUNGS[0].build(model, shop)
    agent.assemble = assembler_for(yours_or_ours("15-menu", menu))
    agent.parse = yours_or_ours("15-finish", parse_action)
    return agent


def stubborn(context: Context) -> Reply:
    if "get_order_status" in context.output_schema["properties"]["name"]["enum"]:
        return Reply('{"name": "get_order_status", "arguments": {"order_id": "A999"}}')
    return Reply('{"name": "finish", "arguments": {"answer": "I cannot find that order."}}')


print(RUNGS[1].build(stubborn, Shop()).run("Where is order A999?"), end="\n\n")
print(my_rung(stubborn, Shop()).run("Where is order A999?"))

# %% [markdown]
# The first run has JSON actions with the full menu, and the second has yours. That shows that your
# rule works as you meant. Only a real model, on new tasks, can show that it helps.

# %% [markdown]
# ## Read the failures that remain

# %%
top = results[results["rung"] == RUNGS[-1].name]
for row in top[~top["passed"]].itertuples():
    print(f"{row.run}\nFailed:  {row.why}\n")

# %% [markdown]
# In two of these, the model had true results and still said something false. One slipped past the
# parser's check with an ID of three dots, which has no words in it. That is a fault in our part,
# and you could mend it. But you would then have tuned on this task, and would need new ones to
# report on.
#
# Read some passes too. Grading by code finds only what it was told to look for: these sums passed,
# though the customer spoke of dollars.

# %%
for row in top[top["passed"]].itertuples():
    if "£" in row.run.answer:
        print(f"{row.request}\n  {row.run.answer}")

# %% [markdown]
# ## Break the top rung
#
# The 24 tasks were unseen, but they are very like the 16 that we tuned on. Here is a request that
# is not. This cell prints what the top rung would allow any model to do first.

# %%
model = ScriptedModel('{"name": "finish", "arguments": {"answer": "Which order?"}}')
run = RUNGS[-1].build(model, Shop()).run("Where is my PS5?")
allowed = run.steps[0].context.output_schema["properties"]
print("Actions:", allowed["name"]["enum"])
print("Arguments:", allowed["arguments"]["anyOf"][0]["properties"])

# %% [markdown]
# `PS5` looks like an ID, so the model must look it up as an order. It may not search by item, or
# ask. "A4 paper" goes the same way. The rung's parser also turns down `0.15 * 80` for "15% of 80",
# `2 * 21` for "two times 21", `1200 + 5` for "1,200 plus 5", and a second look for "Check A102
# again".
#
# We leave the flaws in, because mending them would be more tuning.
#
# So is 19 of 24 a score for the parts, or only for this shop? To find out, we froze the rungs.
# Then we wrote 24 new tasks for an office's help desk, with five other tools, and ran them once.

# %%
from agentlab.course.ladder import HELP_DESK_RUNGS
from agentlab.course.ladder.help_desk_tasks import HELP_DESK_TASKS

at_the_desk = replay_ladder(HELP_DESK_TASKS, HELP_DESK_RUNGS)
comparison_figure({"The shop, where the parts were tuned": results, "The help desk": at_the_desk})

# %% [markdown]
# **At the help desk, the same parts take it from 0 tasks to 10.** JSON actions carry over, and give
# 8 of those. The two rungs that we tuned add six tasks in the shop, but only two here. Their parser
# even spoils three tasks that worked. In one, the user says "dollars", the model rightly writes
# `USD`, and the call is turned down as made up.

# %% [markdown]
# ## Going deeper: what a change costs
#
# ### Exercise 4: what did it break?
#
# A higher total can hide tasks that used to pass and now fail. Those are **regressions**. Write
# about two lines.


# %%
def regressions(before: dict[str, bool], after: dict[str, bool]) -> list[str]:
    """Each dict says, for each request, whether it passed. Return those that got worse.

    A request that is in only one of the two has not got worse.
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("15-regressions", regressions)

# %% [markdown] tags=["hints"]
# 1. Go through the requests of `before`. Keep one if it passed there, and failed in `after`.
# 2. `after.get(request, True)` treats a missing request as no worse.

# %%
find_worse = yours_or_ours("15-regressions", regressions)
passed = results.pivot_table("passed", index="request", columns="rung", aggfunc="all", sort=False)
for below, above in zip(passed.columns, passed.columns[1:], strict=False):
    print(f"{below} to {above}:", find_worse(passed[below].to_dict(), passed[above].to_dict()))

# %% [markdown]
# "Checked calls" broke the backpack task. On the rung below, the tool's own error had led the model
# to search by item. The parser's new error did not.
#
# Now build the check that broke it, to see why it sounded sensible.
#
# Asked "Where is my order?", a small model will often make an ID up. Your parser can catch that
# with no knowledge of shops: a value that nobody has mentioned must have been invented.
#
# ### Exercise 5: who said that?
#
# Write about five lines. Compare in small letters, since people type IDs either way.


# %%
def invented(call: ToolCall, messages: list[Message]) -> list[str]:
    """Return the names of the arguments whose value, as text, is in no message that counts.

    Only "user" messages count, and "tool" messages that have not `.failed`.
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("15-invented", invented)

# %% [markdown] tags=["hints"]
# 1. First join the text of the messages that count into one string, in lower case.
# 2. `call.arguments` is a dict. A value may be a number, so use `str(value).lower()`.

# %%
from dataclasses import replace

from agentlab.parser import parse

find_invented = yours_or_ours("15-invented", invented)


def careful_parse(reply: Reply, context: Context) -> Decision:
    decision, calls = parse(reply, context), []
    for call in decision.calls:
        if not call.error and find_invented(call, context.messages):
            call = replace(call, error="Nobody gave you that value. Ask the user for it.")
        calls.append(call)
    return replace(decision, calls=calls)


model = ScriptedModel(
    Reply(calls=[ToolCall("get_order_status", {"order_id": "A101"})]), "Which order?"
)
debug(Agent(model=model, tools=[get_order_status], parse=careful_parse).run("Where is my order?"))

# %% [markdown]
# Without your check, this customer would have been told about someone else's kettle.

# %% [markdown] tags=["quiz"]
# **Break it.** The user asks for "6 times 7", and the model calls the calculator with `6 * 7`. What
# does your check do?
#
# - [x] It rejects a good call :: The text `6 * 7` is in no message. Every check has a price, which
#   is why you measure.
# - [ ] It lets the call through, since both numbers were mentioned :: It looks for the whole value,
#   as one piece of text.

# %% [markdown]
# ## Try your own model
#
# This cell tries the top rung on one task of each kind. First it replays our model, whose rung was
# tuned on these very tasks. Then it tests [a model of your own](connect_a_real_model.ipynb), if you
# have set one up.

# %%
from collections.abc import Callable

from agentlab.course.ladder.tasks import TUNING


def score(model: Model, build: Callable = RUNGS[-1].build) -> None:
    print(model)
    for task in TUNING[::2]:  # every second task, which is one of each kind
        row = evaluate(lambda shop: build(model, shop), [task], progress=False).iloc[0]
        if row.run.stop.reason == "model_error":  # no reply came, so there is nothing to grade
            print("Stopped.", row.run.stop.detail)
            break
        print("passed" if row.passed else "FAILED", task.request, row.why)


try_real_model(RUNGS[-1].recording, score)

# %% [markdown]
# With a model of your own, try `score(connect(), my_rung)` too. A strong model may well do best on
# the bottom rung: `score(connect(), RUNGS[0].build)`. Use `TUNING` while you experiment. Use
# `REPORTED`, from the same module, once at the end.

# %% [markdown]
# ## Takeaways
#
# - A task says what must be true afterwards. Make sure that a bad agent would fail it.
# - Change one part, and measure again. Keep some tasks unseen.
# - Better parts can lift a weak model a long way. Here a better model did more, with less work.
# - Parts that you tune on some tasks get fitted to them. Measure on new work too.
# - A score tells you where to look. Then read the runs.

# %% [markdown] tags=["quiz"]
# ## Test yourself
#
# **1.** A change takes your agent from 17 to 18 out of 24. What have you learned?
#
# - [ ] That the change helps :: One task is well within what chance can do.
# - [x] Very little, until you read the runs that changed :: There may be three fixes and two
#   regressions behind that one.
# - [ ] That the change is useless :: You cannot tell that either.

# %% [markdown] tags=["quiz"]
# **2.** You keep editing the prompt until all your tasks pass. What is the danger?
#
# - [x] The prompt fits those tasks, and no others :: That is why some tasks are kept unseen.
# - [ ] The model learns the tasks :: A model does not change when you use it.

# %% [markdown]
# ## The same thing elsewhere
#
# The OpenAI Agents SDK and smolagents give you traces of runs, and LangGraph works with LangSmith.
# The tasks are always yours to write.
#
# **Stretch.** Choose one task that the top rung still fails, and name the part that failed. Change
# that part, and write two new tasks that would show whether your change helps.
#
# That ends part two. Part three builds the agents that people use at work, from the same six parts,
# and measures each in this way.
