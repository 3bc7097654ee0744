# %% [markdown]
# # 05. The executor
#
# By the end of this lesson you can run a model's tool calls so that no failure crashes the agent,
# and none is hidden from the model. It takes about 30 minutes.
#
# ![The six parts of the agent loop, with the fourth, execute, lit.](images/loop-execute.svg)

# %%
from agentlab import Agent, Model, Observation, Reply, ToolCall, connect, debug, tool
from agentlab.course import check, large_model, try_real_model, yours_or_ours
from agentlab.course.shop import get_order_status
from agentlab.models import ScriptedModel
from agentlab.tools import Tool

# %% [markdown]
# ## One typing mistake
#
# The **executor** takes one call that the parser accepted, runs the tool, and returns an
# **observation**: the call's id, and text for the model to read. Here is the shortest one that
# works.


# %%
def naive_execute(call: ToolCall, tools: dict) -> Observation:
    return Observation(call.id, str(tools[call.name](**call.arguments)))


# %% [markdown] tags=["quiz"]
# **Predict.** A customer mistypes an ID and asks for order A999. The tool raises an exception,
# whose message explains the problem well. Who gets to read it?
#
# - [ ] The model, which tells the customer :: Only an observation reaches the model, and none is
#   made.
# - [x] Neither the model nor the customer :: The exception ends the whole run.

# %%
agent = Agent(model=connect("simulated"), tools=[get_order_status], execute=naive_execute)
try:
    agent.run("Where is order A999?")
except Exception:
    print("The agent crashed. Its last run is kept:")
debug(agent.last_run)

# %% [markdown]
# ### Exercise 1: name the exception
#
# What kind of exception did the tool raise? Its name ends in `Error`.

# %%
exception_name = ...  # in quotes
### BEGIN SOLUTION
exception_name = "LookupError"
### END SOLUTION

# %%
check("05-crash", exception_name)

# %% [markdown] tags=["hints"]
# 1. Press `Go there`, or `Next error`.
# 2. The name comes just before the colon and the tool's own message.

# %% [markdown]
# ## Five jobs
#
# Whatever an agent changes in the world, it changes in the executor, so it has to be careful.
#
# **1. Validate.** The parser made sure that the arguments are a dict. Every tool has a `.validate`,
# which checks them against the schema. It accepts what can only mean one thing, and raises an
# exception for the rest.


# %%
@tool
def get_wrap_price(items: int) -> str:
    """Work out the price of gift wrapping."""
    return f"{2 * items} dollars"


get_wrap_price.validate({"items": "4"})

# %%
try:
    get_wrap_price.validate({"items": "a few", "colour": "red"})
except ValueError as error:
    print(error)

# %% [markdown]
# **2. Run**, and **3. time out.** A tool's `.run` takes the dict that `.validate` returned, and
# calls the function. If the tool has a `timeout` in seconds and takes longer, `.run` stops waiting
# and raises `ToolTimeout`.

# %%
import time

from agentlab.tools import ToolTimeout


@tool(timeout=0.1)
def ask_warehouse() -> str:
    """Ask the warehouse, which is slow today."""
    time.sleep(2)
    return "Here at last."


try:
    ask_warehouse.run({})
except ToolTimeout as error:
    print(error)

# %% [markdown]
# **4. Shorten.** A result is sent again at every later step, and one long web page can fill the
# context window.
#
# ### Exercise 2: cut it, and say so
#
# A model that does not know a result was cut will believe that it has seen everything. Write about
# three lines. `text[:3]` is a **slice**: the first three characters. ([More in the
# primer.](python_primer.ipynb#Slices))


# %%
def shorten(text: str, limit: int) -> str:
    """Return text of up to `limit` characters as it is.

    Of longer text, keep the first `limit` characters, and add a note of how many were cut:
    shorten("abcdefgh", 3) gives "abc [cut: 5 more characters]"
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("05-shorten", shorten)

# %% [markdown] tags=["hints"]
# 1. `text[:limit]` is the first `limit` characters.
# 2. The number in the note is how many were lost, not how long the text was.

# %% [markdown]
# ### Making the observation
#
# The package's `observe` makes the observation. It takes a result of any type, and a **status**.
# Any status but `"ok"` counts as `.failed`. It shortens the text to suit the model, unless you
# give it a `limit=`. For the simulated model, that is 2,000 characters.

# %%
from agentlab.executor import observe

call = ToolCall("get_wrap_price", {"items": 4}, id="call_1")
for result in [observe(call, {"price": 8}), observe(call, "Out of paper.", "error")]:
    print(result.call_id, result.status, result.failed, result.text, sep=" | ")

# %% [markdown]
# **5. Log.** `Agent` keeps each observation in the run, with the whole result. That log is what the
# debugger shows you.
#
# ### Exercise 3: write the executor
#
# The rule is: **whatever goes wrong becomes an observation**. Write about ten lines. Get the tool
# with `tool = tools[call.name]`, then use `tool.validate(a_dict)`, `tool.run(a_dict)` and
# `observe(call, result, status)`.
#
# A `try` can have several `except` blocks, and the first that fits is used. `except Exception as
# error` fits nearly everything, even a kind that some library made up and you have never heard of.
# `str(error)` is the message. ([More in the primer.](python_primer.ipynb#Exceptions))


# %%
def execute(call: ToolCall, tools: dict) -> Observation:
    """Validate the call's arguments, run its tool with them, and observe what came of it.

    | What happens              | Status    | The text holds          |
    | the tool returns          | "ok"      | the result              |
    | there is no such tool     | "error"   | the name that was given |
    | ToolTimeout               | "timeout" | the exception's message |
    | any other exception       | "error"   | the exception's message |
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("05-execute", execute)

# %% [markdown] tags=["hints"]
# 1. Deal with `call.name not in tools` first. Then `tool = tools[call.name]`.
# 2. Inside one `try`: `arguments = tool.validate(call.arguments)`, then `return observe(call,
#    tool.run(arguments))`.
# 3. Put `except ToolTimeout as error` before `except Exception as error`. Each returns
#    `observe(call, str(error), ...)` with its own status.

# %% [markdown]
# ## Drop it into an agent
#
# The package's own executor does two things more than yours. It passes on a tool's own limit for
# its result, and it catches `SystemExit`, in case a tool tries to quit Python.
#
# This scripted model uses the wrong name for an argument, and then gets it right. It can have that
# second try only because your executor keeps the run alive.

# %%
my_execute = yours_or_ours("05-execute", execute)
model = ScriptedModel(
    Reply(calls=[ToolCall("get_order_status", '{"id": "A102"}')]),
    Reply(calls=[ToolCall("get_order_status", '{"order_id": "A102"}')]),
    "It is out for delivery.",
)
print(Agent(model=model, tools=[get_order_status], execute=my_execute).run("Where is order A102?"))

# %% [markdown] tags=["quiz"]
# **Predict.** Next, the model asks for three orders in one reply, and one of them does not exist.
# How many messages does that step add to memory?
#
# - [ ] Two: the reply, and the results together :: Each result is a message of its own.
# - [ ] Three: the failed call has no result :: A failed call has a result too: the error.
# - [x] Four: the reply, then one result for each call :: The results follow in the order of the
#   calls, and each carries the id of its call.
# - [ ] Six: call, result, call, result, call, result :: The three calls are one reply, so they are
#   one message.

# %%
agent = Agent(model=connect("simulated"), tools=[get_order_status], execute=my_execute)
debug(agent.run("Where are orders A101, A999 and A106?"))

# %% [markdown] tags=["quiz"]
# **Look.** Press `Next error`, and read the panel "What the tool did". Then press `Next`. All
# three calls are to the same tool. What joins the error to the right one, and what becomes of the
# call after it?
#
# - [x] The id `call_2`, and the next call still runs :: Each result carries its call's id. The
#   executor gets one turn for each call, so one failure does not cancel the others.
# - [ ] The id `call_2`, and the next call is skipped :: Press `Next`: order A106 is looked up.
# - [ ] The order's ID, A999, and the next call still runs :: This error happens to name the order,
#   but many do not. Look at the small label at the top of the panel.

# %% [markdown]
# ## Break it on purpose
#
# There is something worse than crashing. This executor **swallows** the error.


# %%
def quiet_execute(call: ToolCall, tools: dict) -> Observation:
    try:
        return observe(call, tools[call.name](**call.arguments))
    except Exception:
        return observe(call, "")


agent = Agent(model=connect("simulated"), tools=[get_order_status], execute=quiet_execute)
print(agent.run("Where is order A999?"))

# %% [markdown]
# The run looks healthy, but the model is blind. It cannot ask the customer to check the ID, because
# it was never told.
#
# ## When the cut takes the answer
#
# 2,000 characters are about one page. That suits an order's status, but not a long document. In
# these terms, the rule about gift cards comes last.


# %%
def read_terms() -> str:
    """Read the shop's terms of sale."""
    return "All our prices include tax. " * 100 + "Gift cards never expire."


def ask_about_gift_cards(reader: Tool) -> None:
    script = ScriptedModel(Reply(calls=[ToolCall("read_terms")]), "I have read them.")
    run = Agent(model=script, tools=[reader]).run("Do gift cards expire?")
    print(run)
    print("The result ends:", repr(run.steps[0].observations[0].text[-40:]))


ask_about_gift_cards(tool(read_terms))

# %% [markdown]
# No model could answer from that, however good it is. The line `Note` tells you so, and names the
# setting. Above a function, you would write it as `@tool(max_result=5000)`.

# %%
ask_about_gift_cards(tool(max_result=5000)(read_terms))

# %% [markdown]
# Raise the limit for a tool whose whole result matters, and leave it low for the rest. Whatever you
# let in is paid for again at every later step.
#
# ## A calculator that is safe
#
# A model predicts digits as it predicts words, so sums belong in a tool. The easy way is
# `eval(expression)`, but that runs *any* Python that the model writes.
#
# We supply `work_out`. It takes an expression apart, refuses anything but numbers and operators,
# and asks your function to do each operation.
#
# ### Exercise 4: allow only what you need
#
# List what is allowed, and refuse the rest. Even `**` is not harmless: `9**9**9` can freeze Python
# for minutes. Write about nine lines, with no `eval`.


# %%
def operate(symbol: str, left: float, right: float) -> float:
    """Do one operation: operate("*", 6, 7) gives 42.

    Allow + - * and /. For any other symbol, raise a ValueError whose message holds the symbol.
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("05-operate", operate)

# %% [markdown] tags=["hints"]
# 1. Write one `if` with a `return` for each of the four symbols.
# 2. Anything that gets past all four reaches the last line: `raise ValueError(f"...")`.

# %%
from agentlab.course.calculator import work_out

my_operate = yours_or_ours("05-operate", operate)


@tool
def calculate(expression: str) -> float:
    """Do arithmetic exactly."""
    return work_out(expression, my_operate)


for expression in ["137 * 42", "137 * 42 + 15", "2 ** 10", "1 / 0", "open('secrets.txt').read()"]:
    seen = my_execute(ToolCall("calculate", {"expression": expression}), {"calculate": calculate})
    print(f"{expression:27} {seen}")

# %% [markdown]
# Your `operate` does not even deal with dividing by zero. It does not need to: your executor does.
#
# ## What a real model did
#
# First, a sum without the tool, and with it. The right answer is 5769.

# %%
from agentlab.course import calculator


def do_the_sum(model: Model) -> None:
    for tools in [[], [calculator.calculate]]:
        agent = Agent(model=model, instructions="Give only the result.", tools=tools, max_steps=3)
        print(agent.run("What is 137 * 42 + 15?"), end="\n\n")


try_real_model("05-sums", do_the_sum)

# %% [markdown]
# Alone, the recorded model is wrong, and shows no doubt. With the tool it gets 5769 at once. But
# then it asks for the same sum again and again, and never answers. Small models often do that. Here
# the step limit ends the run. Lesson 08 adds a rule against repeats, and lesson 15 cures it.
#
# Here is a large model, with the same two contexts.

# %%
do_the_sum(large_model("05-sums"))

# %% [markdown]
# It got this sum right even alone, and with the tool it answered at once. Still, the tool's 5769 is
# one that you can check in the run. The other is a prediction that happened to be right.
#
# Now the mistyped order, with the error sent back, and with the error swallowed.

# %%
from agentlab import executor


def look_up_a999(model: Model) -> None:
    for part in [executor.execute, quiet_execute]:
        agent = Agent(
            model=model, instructions="You are ShopHelp.", tools=[get_order_status], max_steps=3
        )
        agent.execute = part
        print(agent.run("Where is order A999?"), end="\n\n")


try_real_model("05-errors", look_up_a999)

# %% [markdown]
# Told of the error, the recorded model did not correct itself. It tried the same ID three times,
# and the run ended in a `handoff`. In this course that means it was passed to a person, not to
# another agent. That is a failure, but an honest one.
#
# With the error swallowed, it **made up a status** for an order that does not exist, and the run
# counts as answered.
#
# Now the large model.

# %%
look_up_a999(large_model("05-errors"))

# %% [markdown]
# Told of the error, it did what the error asked. With the error swallowed, it made nothing up. But
# it could not tell a wrong ID from a broken look-up, so it could only offer to try again. A good
# model makes a swallowed error less dangerous. It cannot know what you hid from it.
#
# ## Takeaways
#
# - The executor validates, runs, times out, shortens and logs.
# - Every call gets exactly one observation, with the call's id.
# - An error is information. Send it to the model, in words that say what to do.
# - A tool should allow what it needs and refuse the rest. Never `eval` what a model wrote.

# %% [markdown] tags=["quiz"]
# ## Test yourself
#
# **1.** A payment tool times out. What do you know about the payment?
#
# - [ ] It was not made :: The executor stopped waiting. The tool may have carried on.
# - [x] Nothing yet :: It may still go through. Check before you try again, or you could pay twice.
# - [ ] It was made, but the reply was lost :: That is possible, but you cannot tell.

# %% [markdown] tags=["quiz"]
# **2.** An agent says "You have no orders" whenever the database is down. Which executor does it
# have?
#
# - [x] One that turns exceptions into an empty result :: The model took "nothing" for a fact.
# - [ ] One with no `try` :: That one would crash, and give no answer at all.
# - [ ] One that does not shorten results :: That would fill the context, not empty the result.

# %% [markdown]
# ## The same part elsewhere
#
# | Framework | What runs the tools |
# | :-- | :-- |
# | OpenAI Agents SDK | the `Runner`; a tool's `failure_error_function` words its errors |
# | LangGraph | `ToolNode`, with `handle_tool_errors` |
# | smolagents | the agent's `execute_tool_call` method |
#
# **Stretch.** Write an executor that calls yours, and tries once more after a timeout. For which of
# ShopHelp's tools would that be dangerous?
