# %% [markdown]
# # 16. Workflow or agent?
#
# Part three is about agents at work: agents that plan, search, do long tasks and work together.
# None of that needs a seventh part. Each pattern is a small change to one of the six, and you will
# write it yourself. Each also has a price, so we measure it against doing without it.
#
# The first question is whether you need an agent at all. By the end of this lesson you can do one
# job in four ways, and choose between them by what they get right and what they cost. It takes
# about 35 minutes, plus 5 for "Going deeper".
#
# ![The six parts of the agent loop, with the second, model, lit.](images/loop-model.svg)

# %%
from collections.abc import Callable

from agentlab import Agent, Context, Model, Reply, Run, debug
from agentlab.course import check, large_model, your_model, yours_or_ours
from agentlab.course.evaluation import evaluate, scoreboard
from agentlab.course.lessons.l16_workflow_or_agent import (
    AGENT,
    ARCHIVE,
    DESK,
    ORDERS,
    READ,
    TASKS,
    ScriptedClerk,
    ask,
    ids_in,
    kind_in,
    look_up,
    ours,
    paths_picture,
    refund_in,
)
from agentlab.models import ScriptedModel
from agentlab.records import Usage, source_of

# %% [markdown]
# ## A step that was skipped
#
# The job is ShopHelp's refund desk. A customer writes, and the desk says how much the shop owes.
# The instructions hold what you would paste into a chatbot: the rules, and the customer's orders.

# %%
print(DESK)

# %% [markdown]
# The rest is in an archive, which the tool `look_up` reads one record at a time.

# %%
KETTLE = "My kettle leaks. I would like my money back."
look_up("A101")

# %% [markdown] tags=["quiz"]
# **Predict.** So the shop owes 20 dollars for the kettle. We give an agent the tool, and tell it
# always to look first. Our scripted model answers at once, without looking. What does the loop do?
#
# - [ ] It sends the answer back as an error :: No part knows that a look was needed.
# - [ ] It runs `look_up` for the model :: The executor runs only what the model asks for.
# - [x] It accepts the answer :: In an agent the model chooses every step, and it may choose none.

# %%
hasty = ScriptedModel("Sorry about your kettle! Refund: 30")
agent = Agent(model=hasty, instructions=f"{DESK}\nAlways use look_up first.", tools=[look_up])
print(agent.run(KETTLE))

# %% [markdown]
# That is 10 dollars too much. You knew the right steps before the message came: find the order,
# read its history, write the answer. Why let the model choose them?
#
# ## Who chooses the next step?
#
# In an **agent**, the model chooses. In a **workflow**, your code does, and calls the model only
# for the steps that need reading or writing.
#
# | Way | The steps | What the model chooses |
# | :-- | :-- | :-- |
# | **single call** | write | only the words |
# | **chain** | read, look up, write: always in that order | only the words, at each step |
# | **router** | read, then take one of a few paths | which of your paths |
# | **agent** | not known in advance | every step, and when to stop |
#
# You can write the first and the last already. Our helper `ask` makes a fresh `Agent`, runs one
# request, and returns the answer as text. With no tools, that is exactly one call to the model.
# `AGENT` is `DESK` with one more line, about the tool.


# %%
def single_call(request: str, model: Model) -> str:
    return ask(model, DESK, request)


def free_agent(request: str, model: Model) -> str:
    return ask(model, AGENT, request, tools=[look_up])


# %% [markdown]
# ## A chain, with gates
#
# A **chain** is a fixed list of steps, where each uses the result of the one before. Ours starts
# with a short call that only *reads* the message. Its instructions are `READ`, and we call its
# reply the **reading**.
#
# Until we measure, the model is `clerk`: a script that knows this lesson's nine messages.

# %%
clerk = ScriptedClerk()
print(READ, end="\n\n")
ask(clerk, READ, KETTLE)

# %% [markdown]
# A real model may name no order, or two, or one that does not exist. The later steps would build on
# that mistake. So between two steps you put a **gate**: plain code that checks a result, and stops
# the chain if it is not fit to use. A gate costs no tokens.
#
# ### Exercise 1: a gate
#
# `ids_in("a101, or A102?")` gives `["A101", "A102"]`. `orders` is a dict, with IDs as its keys.
# Write about five lines.


# %%
def gate(reading: str, orders: dict) -> str | None:
    """Return the order's ID, if the reading names exactly one and it is in `orders`. If not, None.

    The same ID twice counts as one.
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("16-gate", gate)

# %% [markdown] tags=["hints"]
# 1. `set(ids_in(reading))` drops the repeats. How many IDs must be left?
# 2. `found.pop()` takes an item out of a set called `found`. Then test it with `in orders`.

# %% [markdown]
# ### Exercise 2: the chain
#
# ```text
# read --> gate --> look up --> write --> gate --> the draft
#           |                              |
#          None                           None
# ```
#
# The second gate checks the model's **draft** before a customer sees it. `refund_in(draft)` gives
# the number after "Refund:", or `None`. `ORDERS["A101"].price` is a price. Here it is your code
# that calls `look_up`, so the model needs no tools. Write about ten lines.


# %%
def chain(request: str, model: Model, gate: Callable, reading: str | None = None) -> str | None:
    """Return a draft for the customer, or None as soon as a gate shuts.

    1. If `reading` is None, ask for one, with READ. (Later, a router will pass one in.)
    2. First gate: get the order's ID from gate(reading, ORDERS).
    3. Ask for a draft. The instructions are DESK and that order's record, joined into one text.
    4. Second gate: the draft must have an amount, and it must not be over the order's price.
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("16-chain", chain)

# %% [markdown] tags=["hints"]
# 1. Both calls look like `ask(model, instructions, request)`. Only the instructions differ.
# 2. For step 3, the instructions can be `DESK + "\n\n" + look_up(order_id)`.
# 3. An amount of 0 is a good answer. Test with `amount is None`, and not with `not amount`.

# %% [markdown]
# ## Drop it into an agent
#
# Which part does a workflow change? The `model` part is any function from a `Context` to a `Reply`,
# so a whole workflow can take its place. Then `evaluate` and the debugger work as before. When the
# workflow gives up, we tell the customer that a person will take over.


# %%
def as_agent(way: Callable, model: Model | list[Model]) -> Agent:
    def workflow(context: Context) -> Reply:
        answer = way(context.messages[-1].text, model)
        # Usage() is no tokens: this function is free, and the calls inside it count themselves.
        return Reply(answer or "A person will look at this, and write to you.", usage=Usage())

    return Agent(model=workflow)


# %%
my_gate = yours_or_ours("16-gate", gate)
my_chain = yours_or_ours("16-chain", chain)


def gated_chain(request: str, model: Model, reading: str | None = None) -> str | None:
    return my_chain(request, model, my_gate, reading)


run = as_agent(gated_chain, clerk).run(KETTLE)
print(run)

# %% [markdown]
# The run has one step, but the model was called twice. A run that starts inside a part is a **child
# run**. The step keeps these in `step.children`, and their tokens count in the parent's total.

# %%
for child in run.steps[0].children:
    print(child.usage.total_tokens, "tokens:", repr(child.answer))
print(run.usage.total_tokens, "tokens in all")

# %% [markdown]
# In the debugger, **Next child run** goes to the part that started them. **Open** steps into one,
# and **Back to the parent** comes out again.

# %%
debug(run)

# %% [markdown] tags=["quiz"]
# **Look.** Open the second child, press **Next**, and read its context to the end of the
# instructions. How did the first call's work reach it?
#
# - [ ] The reading is there, as an earlier message :: Count the messages. Each `ask` starts afresh.
# - [x] Only through the record that code pasted in :: The calls share no memory. Each sees just
#   what your code passes on, so you can test each step alone.
# - [ ] As the result of a tool call :: This child has no tools. Your code called `look_up`.

# %% [markdown]
# ## A router
#
# One chain does not suit every message. A plain return needs no record. A question about a payment
# may need several, where each one names the next. A **router** sorts the message first, and sends
# it down the cheapest path that can do the job.
#
# ### Exercise 3: the router
#
# | `kind_in(reading)` | Path |
# | :-- | :-- |
# | `"return"` | a single call, with `DESK` |
# | `"problem"` | `chain(request, model, reading)`; if that gives up, the agent |
# | `"other"` | the agent, with `AGENT` and the tool `look_up` |
#
# A reading that makes no sense counts as `"other"`: a router always needs a path for what you did
# not expect. Use `ask` for the single call and for the agent. The `chain` that you are given is
# `gated_chain`, from above, which has its gate already. Write about ten lines.


# %%
def router(request: str, model: Model, chain: Callable) -> str:
    """Ask for one reading, take the path for its kind, and return that path's answer."""
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("16-router", router)

# %% [markdown] tags=["hints"]
# 1. Keep the reading in a variable. You need it for `kind_in`, and again for the chain.
# 2. Two paths end at the agent. Make it the last line, and `return` early from the others.
# 3. Keep the chain's result in a variable too, and return it only if it is not `None`.

# %% [markdown]
# Here are all nine messages, on their way through your router.

# %%
my_router = yours_or_ours("16-router", router)


def routed(request: str, model: Model) -> str:
    return my_router(request, model, gated_chain)


paths_picture(as_agent(routed, clerk).run(task.request) for task in TASKS)

# %% [markdown] tags=["quiz"]
# **Look.** The chair got 12 dollars, and the right amount is 8. Find its row. Then run
# `look_up("A111")` in a new cell. What went wrong?
#
# - [ ] The reading named the wrong order :: A111 is the chair.
# - [ ] The second gate has a bug :: 12 is under the price. A gate knows what is possible, and not
#   what is right.
# - [x] The path had no step for a second record :: The history points to a courier's report. The
#   chain reads one record, whatever it says. An agent can follow it, as in the last two rows.

# %% [markdown]
# Look at the first three rows, too. A single call was enough for them, but each paid for a reading
# first. A router saves tokens only if its cheap paths save more than all the readings cost.
#
# ## Break it on purpose
#
# Swap the first gate for one that takes the first ID that it sees. Then send a message that is
# about two orders, through both chains.


# %%
def careless_chain(request: str, model: Model) -> str | None:
    return my_chain(request, model, lambda reading, orders: ids_in(reading)[0])


TWO = "My kettle and my toaster are both broken."
replies = ["problem A110 A101", "Sorry about your toaster. Refund: 35"]
paths_picture(
    as_agent(way, ScriptedModel(*replies)).run(TWO) for way in [gated_chain, careless_chain]
)

# %% [markdown]
# With your gate, in the first row, the chain stops after one cheap call and a person takes over.
# Without it, the chain pays for another call, and settles half of the complaint as if it were the
# whole. A gate does not make more answers right. It turns a hidden mistake into one you can see.
#
# ## Fan out, and vote
#
# To **fan out** is to make several calls that do not depend on each other, and join the results in
# code. One use is a **vote**. A real model may answer the same request differently each time, so
# you ask several times and keep what most of the replies agree on.
#
# ### Exercise 4: a vote
#
# No two drafts have the same words, so count their *amounts*. `models` is a list, which may hold
# the same model several times. Write about seven lines.


# %%
def vote(request: str, models: list[Model]) -> str | None:
    """Ask each model once, with DESK. Return any draft that has the winning amount, or None.

    An amount wins if more than half of all the models gave it. A draft with no amount cannot win.
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("16-vote", vote)

# %% [markdown] tags=["hints"]
# 1. Make a list of the drafts, and then a list of their amounts, with `refund_in`.
# 2. `amounts.count(20)` is the number of votes for 20. Compare it with `len(models) / 2`.
# 3. Go through the drafts, and return the first whose amount is not `None` and has enough votes.

# %%
my_vote = yours_or_ours("16-vote", vote)
voters = [ScriptedModel(text) for text in ["Refund: 51", "Yes. Refund: 15", "Sure! Refund: $15"]]
print(as_agent(my_vote, voters).run(TASKS[0].request))

# %% [markdown]
# One scripted voter slipped, and lost. A vote that nobody wins is useful too: it shows you a
# request that a person should see.
#
# ## What a real model did
#
# We gave the nine tasks to a large model, in each way. A task passes if the answer has the right
# amount. A model wrote the tasks and the records for the course, before anything was recorded.
#
# Three tasks can be settled only by following one record to another, and two more need one record.
# We chose that mix, and another mix would give other scores. So look at *which* tasks a way passes.
#
# A recording replays only exactly the same requests, so these cells use the course's own answers.


# %%
def our_chain(request: str, model: Model, reading: str | None = None) -> str | None:
    return ours.chain(request, model, ours.gate, reading)


def our_router(request: str, model: Model) -> str:
    return ours.router(request, model, our_chain)


def paste_all(request: str, model: Model) -> str:
    return ask(model, "\n\n".join([DESK, *[look_up(key) for key in ARCHIVE]]), request)


WAYS = {"single call": single_call, "chain": our_chain, "router": our_router, "agent": free_agent}

# %% [markdown]
# `scoreboard` sums up several tables from `evaluate`. Calls and tokens are the average for one
# task. It would take our outer step for a call, so we count the children's steps ourselves. The
# tokens are estimates, and leave out any thinking that the model did before it replied.

# %%
import pandas as pd


def measure(way: Callable, model: Model | list[Model]) -> pd.DataFrame:
    return evaluate(lambda shop: as_agent(way, model), TASKS, progress=False)


def calls_in(run: Run) -> int:
    return sum(len(child.steps) for child in run.trace[0].children)


def board(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    scores = scoreboard(tables)
    scores["model calls"] = [round(each["run"].map(calls_in).mean(), 1) for each in tables.values()]
    return scores


def amounts(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    columns = {"right": [task.must_say[0] for task in TASKS]}
    for name, table in tables.items():
        columns[name] = [run.answer or "" for run in table["run"]]
    texts = pd.DataFrame(columns, index=[task.request for task in TASKS])
    return texts.map(lambda text: "none" if refund_in(text) is None else f"{refund_in(text):g}")


# %%
large = large_model("16-ways")
print("Model:", source_of(large))
tables = {name: measure(way, large) for name, way in WAYS.items()}
board(tables)

# %% [markdown]
# Here is each amount. "none" means that no amount reached the customer, as when a gate shuts. Below
# that are the paths that the large model took through the router.

# %%
amounts(tables)

# %%
paths_picture(tables["router"]["run"])

# %% [markdown]
# - **The single call** passed the three returns, and the toaster by luck: its record happens to
#   change nothing. On the other five it said that it could not see the history, and was wrong.
# - **The chain** passed the tasks that need one record, and none that needs two. Its gate also shut
#   on the rug and the blanket, which a single call got right.
# - **The router** failed only the chair, just as it did with our script.
# - **The agent** passed all nine, for a little over twice the tokens of a single call.
#
# So **the router did not pay for itself.** It saved about 4% of the agent's tokens, made more
# calls, and lost a task. Our agent's runs are short, so there was little to save.

# %% [markdown]
# There are two ways to help the single call without giving it more steps. One is to ask three times
# and vote; the first vote is the reply above. The other is to paste in the whole archive, which is
# possible because ours has only 14 records.

# %%
three = [large, large_model("16-second-vote"), large_model("16-third-vote")]
helped = {
    "single call": tables["single call"],
    "vote of three": measure(ours.vote, three),
    "whole archive": measure(paste_all, large),
}
board(helped)

# %% [markdown]
# **The vote did not help.** On every task, all three calls gave the same amount, right or wrong.
# They lacked the same facts, so we paid three times for one answer.
#
# **Pasting everything won.** It passed all nine in one call, with fewer tokens than the agent. For
# this small shop, the best design is no agent at all. With 14,000 records it would be impossible,
# and the agent's cost would hardly change.

# %% [markdown]
# ## Your own message
#
# Write to the desk about one of the orders at the top, and see which path your router takes. This
# uses the model that you have connected. If there is none, it uses the relay, which waits in the
# cell for you to carry each request to a chatbot. What you paste there goes to that chatbot.

# %%
my_question = ""  # such as "The rug has a hole in it, and it came late too."
if my_question:
    from IPython.display import display

    my_run = as_agent(routed, your_model()).run(my_question)
    print(my_run)
    display(paths_picture([my_run]))

# %% [markdown]
# ## When not to build an agent
#
# Go down this table, and stop at the first "yes". Move on only when tasks that you care about fail.
#
# | Ask | If yes | It is not worth it when |
# | :-- | :-- | :-- |
# | Can plain code do the job? | no model | the input is free text |
# | Can you paste in all that is needed? | a single call | there are too many facts |
# | Are the steps always the same? | a chain | one call does as well |
# | Are there a few clear kinds of request? | a router | the paths all cost about the same |
# | Must the steps be found along the way? | an agent | you cannot check or undo its work |
#
# A workflow gives you a promise that an agent cannot. Your chain never makes more than two calls,
# never answers without the record, and never offers more than the price, whatever the model says.
# Your router keeps that promise on only one path: its agent has no gate.
#
# ## Going deeper: when does a vote help?
#
# Say that one call is right with the chance `p`, and that the calls go wrong *independently*, like
# separate throws of a coin. A vote of three is right when all three are right, or any two.

# %%
for p in [0.3, 0.5, 0.7, 0.9, 0.95]:
    print(f"One call: {p:.0%}. A vote of three: {p**3 + 3 * p**2 * (1 - p):.1%}")

# %% [markdown]
# So a vote helps most when a call is usually right, but far from always. It triples the cost in
# every row. And real mistakes are often not independent: three calls that lack the same fact can
# all make the same guess.
#
# The other use of fanning out is to **split** the work: one call for each order, or each page of a
# report, and code to add up the results. In both uses no call waits for another, so a program can
# make them at the same time. That saves waiting, but no tokens.
#
# ## Takeaways
#
# - In a workflow your code chooses the steps. In an agent the model does.
# - A gate is code between two steps. It stops a bad result from being built on.
# - A router pays for one more call, to choose a path. Give it a path for the unexpected.
# - A vote can remove a slip. It cannot supply a missing fact.
# - A run inside a part is a child run, and you pay for it.
# - Start with the simplest way, and measure before you add to it.

# %% [markdown] tags=["quiz"]
# ## Test yourself
#
# **1.** Every night, 5,000 reviews must each be translated, checked for length, and given a title.
# What do you build?
#
# - [x] A chain :: The steps never change, and the check for length is a gate.
# - [ ] An agent with a tool for each of the three steps :: You would pay it 5,000 times to choose
#   an order that you already know.
# - [ ] A router :: There is only one kind of request, so there is nothing to sort.

# %% [markdown] tags=["quiz"]
# **2.** A single call gets the kettle wrong, because it cannot see the 10 dollars already paid
# back. What is the cheapest cure?
#
# - [ ] A vote of five :: All five lack the same fact.
# - [ ] A second call that checks the first one's sums :: The sums were fine. It lacks the fact too.
# - [x] Paste in the record :: Fix what the model sees before you add calls.

# %% [markdown] tags=["quiz"]
# **3.** Which job needs an agent most?
#
# - [ ] Sending each email to one of four teams :: That is one call, and an `if`.
# - [x] Finding out why a test fails :: Which file to read next depends on what the last one said.
#   And the test can check the result.
# - [ ] Copying the date and the total from each invoice :: That is a single call, with a gate.

# %% [markdown]
# ## The same idea elsewhere
#
# | Framework | A chain | A router | Fanning out |
# | :-- | :-- | :-- | :-- |
# | OpenAI Agents SDK | `Runner.run` for each step | `handoffs` | `asyncio.gather` |
# | LangGraph | nodes joined by `add_edge` | `add_conditional_edges` | `Send` |
# | smolagents | plain Python around the model | a plain `if` | plain Python |
#
# **Stretch.** Make the chain fan out. When the reading names several orders, get a draft for each
# order, and add up the amounts in code. Then add a gate that gives up when a record points to
# another, so that your router passes the chair to the agent. What does each change cost?
