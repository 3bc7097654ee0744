# %% [markdown]
# # 18. Search
#
# By the end of this lesson your agent can answer from a text that is too long for its context, and
# show where each answer came from. It takes about 35 minutes, plus 10 for "Going deeper".
#
# ![The agent loop, with the tools lit: search is one more tool.](images/loop-tools.svg)

# %%
from collections.abc import Callable
from dataclasses import replace
from math import log, sqrt
from textwrap import wrap

from IPython.display import display

from agentlab import Agent, Context, Decision, Memory, Model, Reply, ToolCall, connect, debug, tool
from agentlab.course import check, large_model, your_model, yours_or_ours
from agentlab.course.lessons.l18_search import (
    HANDBOOK,
    NOT_FOUND,
    PIECE_SIZE,
    QUESTIONS_BY_KIND,
    TASKS,
    Picture,
    citations,
    is_quoted,
    numbered,
    ours,
    pieces_shown,
    ranking_picture,
    read_folder,
    terms,
    vector,
)
from agentlab.models import ScriptedModel

# %% [markdown]
# ## Just paste it in
#
# The shop has a staff handbook, and no model has ever read it. Here is how it starts.

# %%
blocks = HANDBOOK.split("\n\n")
print(f"{len(HANDBOOK):,} characters", *blocks[:5], sep="\n\n")

# %% [markdown]
# The simplest plan is to put all of it in the instructions. People call that **stuffing** the
# context.

# %% [markdown] tags=["quiz"]
# **Predict.** The handbook is nearly 6,000 tokens. The assembler aims for 3,000, and the simulated
# model, like many small ones, takes 4,096. What happens?
#
# - [ ] The assembler keeps the part that the question needs :: It drops old messages. It never cuts
#   the instructions, and it does not know what the question needs.
# - [x] There is no answer at all :: The instructions are always sent whole, so the context is too
#   long for the model.
# - [ ] It works, but slowly :: A context window is a hard limit.

# %%
stuffed = Agent(model=connect("simulated"), instructions=HANDBOOK)
print(stuffed.run("What does express delivery cost?"))

# %% [markdown]
# A large model has room for this handbook. But you would pay for all of it at every step, to use
# one sentence. And no model has room for ten thousand handbooks.
#
# So do what a person does: look it up. **Split** the text into pieces, **rank** the pieces for the
# question, and show the model only the best few. This is often called *retrieval-augmented
# generation*, or RAG.
#
# ## Split it into pieces
#
# A paragraph makes a good piece, because it is about one thing. But read this one alone. What is
# covered for 36 months?

# %%
blocks[blocks.index("# Warranty on lamps") + 1]

# %% [markdown]
# Only its heading says that it is about lamps. So every piece must carry its heading.
#
# ### Exercise 1: split
#
# Blank lines cut the text into **blocks**, as above. Each block is a heading or a paragraph, and
# the first is a heading. A paragraph may be too long, so we supply `wrap(block, size)`. It gives a
# list of parts, each of at most `size` characters. Write about eight lines.


# %%
def split(text: str, size: int) -> list[str]:
    r"""Return a piece, "heading: part", for each part of each paragraph.

    A block that starts with "# " is the heading of all the paragraphs up to the next heading.
    split("# Pay\n\nMonthly.\n\nBy bank.", 50) gives ["Pay: Monthly.", "Pay: By bank."].
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("18-split", split)

# %% [markdown] tags=["hints"]
# 1. Loop over `text.split("\n\n")`, and keep the latest heading in a variable.
# 2. If `block.startswith("# ")`, the heading is `block[2:]`. A heading makes no piece of its own.
# 3. Otherwise, add one piece for each `part in wrap(block, size)`.

# %%
my_split = yours_or_ours("18-split", split)
pieces = my_split(HANDBOOK, PIECE_SIZE)
len(pieces), pieces[26]

# %% [markdown]
# ## Rank by keywords
#
# A **query** is what you search for. The simplest ranking counts the words that a piece shares with
# the query. We supply `terms`, which gives the set of words that carry meaning, in a short form.

# %%
for term in sorted(terms("Can customers use the forklift?")):
    holders = [piece for piece in pieces if term in terms(piece)]
    print(f"{term}: in {len(holders)} of {len(pieces)} pieces")

# %% [markdown]
# "Customer" is in a third of the pieces, so it tells you little. "Forklift" points straight at one.
# A rare term should count for more, so give each term a **weight**:
#
# `log(number of pieces / number of pieces that hold the term)`
#
# `log` grows slowly, and `log(1)` is 0. So "forklift" weighs 4.4, "customer" weighs 1.1, and a term
# that is in every piece weighs nothing.
#
# ### Exercise 2: keyword scores
#
# Write about six lines.


# %%
def keyword_scores(query: str, pieces: list[str]) -> list[float]:
    """Return a score for each piece, in the pieces' order.

    A piece's score is the sum of the weights of the terms that it shares with the query.
    keyword_scores("lamp", ["a red lamp", "a kettle"]) gives [log(2 / 1), 0].
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("18-keywords", keyword_scores)

# %% [markdown] tags=["hints"]
# 1. Start with a score of 0 for each piece. Then take the terms of the query one at a time.
# 2. For each term, list the positions of the pieces that hold it. `enumerate(pieces)` gives each
#    position with its piece.
# 3. Add the weight to the score at each of those positions. If there are none, you add nothing, and
#    never divide by 0.

# %% [markdown]
# Here is what your code makes of a question. The model will be shown the best three pieces, even
# if the second and third got there by an accident of wording.

# %%
by_keywords = yours_or_ours("18-keywords", keyword_scores)
query = "How long is the warranty on headphones?"
ranking_picture(query, pieces, {"Keywords": by_keywords(query, pieces)})

# %% [markdown] tags=["quiz"]
# **Predict.** The handbook says what to do when "goods arrive cracked, dented or in pieces". Where
# does that piece come for the query *The teapot was smashed when it got here*?
#
# - [ ] First :: It would, if the ranking knew what words mean. It only knows how they are spelt.
# - [ ] Second, after a piece about teapots :: To be second, it must share a term with the query.
# - [x] Nowhere: it scores 0 :: It means the same, but it shares no term with the query.

# %%
query = "The teapot was smashed when it got here."
ranking_picture(query, pieces, {"Keywords": by_keywords(query, pieces)})

# %% [markdown]
# ## Rank by meaning
#
# An **embedding model** does not write. It turns a text into a list of numbers, called a
# **vector**. It was trained so that texts with similar meanings get similar vectors.
#
# Ours come from a real, small one,
# [all-MiniLM-L6-v2](https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2). We ran it in
# advance on these pieces and on this lesson's questions, and `vector` looks up the result.

# %%
len(vector(query)), vector(query)[:8]

# %% [markdown]
# No single number means anything. Think of the whole vector as an arrow: similar texts point the
# same way. The **cosine** measures that, whatever the arrows' lengths. It is 1 for the same
# direction, 0 for a right angle, and -1 for opposite directions.
#
# | Step | How | For `[3, 4]` and `[2, 0]` |
# | :-- | :-- | :-- |
# | the **dot product** | multiply the numbers in pairs, and add up | `3*2 + 4*0` is 6 |
# | each **length** | `sqrt` of a vector's dot product with itself | 5 and 2 |
# | the **cosine** | divide the dot product by both lengths | `6 / (5*2)` is 0.6 |
#
# ### Exercise 3: cosine scores
#
# `zip(a, b)` gives the numbers of two lists in pairs. Write about five lines.


# %%
def cosine_scores(query: list[float], vectors: list[list[float]]) -> list[float]:
    """Return the cosine of the query's vector with each of the pieces' vectors, in order.

    No vector is all zeros. cosine_scores([3, 4], [[2, 0], [6, 8]]) gives [0.6, 1.0].
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("18-cosine", cosine_scores)

# %% [markdown] tags=["hints"]
# 1. You need three dot products for each piece, so define `dot(a, b)` inside your function.
# 2. It is `sum(x * y for x, y in zip(a, b))`. The length of `a` is `sqrt(dot(a, a))`.

# %%
my_cosine = yours_or_ours("18-cosine", cosine_scores)


def by_vectors(query: str, pieces: list[str]) -> list[float]:
    return my_cosine(vector(query), [vector(piece) for piece in pieces])


def both_ways(query: str, pieces: list[str]) -> Picture:
    scores = {"Keywords": by_keywords(query, pieces), "Vectors": by_vectors(query, pieces)}
    return ranking_picture(query, pieces, scores)


both_ways("The teapot was smashed when it got here.", pieces)

# %% [markdown]
# The vectors found it, with no term in common. Are they simply better?

# %%
both_ways("When do I need a C-31?", pieces)

# %% [markdown] tags=["quiz"]
# **Look.** Read the three pieces that the vectors chose. Why did they miss?
#
# - [x] A code has little meaning, so other letters and numbers look much the same :: A vector keeps
#   the general idea of a text. The right piece is about lost parcels, and one code at its end
#   hardly changes that.
# - [ ] The handbook does not mention C-31 :: It does. Keywords put that piece first.
# - [ ] The right piece was too long for the embedding model to read all of it :: It is about as
#   long as the others, and the model read them all.

# %% [markdown]
# ## Measure the search
#
# Two examples prove little. We have 24 questions, each with a phrase from the piece that
# answers it. **Recall** is the share of questions whose answer is among the first `k` pieces. A
# model cannot use a piece that it was not shown, so measure this first. It takes no model calls.
#
# ### Exercise 4: recall
#
# Write about five lines.


# %%
def recall(results: dict[str, list[str]], phrases: dict[str, str], k: int) -> float:
    """Return the share of the questions, from 0 to 1, that the search answered.

    results[question] is a list of pieces, best first. The question is answered if
    phrases[question] is inside any of the first k of them. Both dicts have the same questions.
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("18-recall", recall)

# %% [markdown] tags=["hints"]
# 1. Loop over `phrases.items()`, and count the questions that are answered.
# 2. `any(phrase in piece for piece in some_pieces)` is True if at least one holds the phrase.

# %% [markdown]
# `best` turns scores into the numbers of the pieces, best first. With it, we can measure both
# rankings on three kinds of question.

# %%
my_recall = yours_or_ours("18-recall", recall)


def best(scores: list[float]) -> list[int]:
    numbers = [n for n, score in enumerate(scores) if score > 0]
    return sorted(numbers, key=lambda n: scores[n], reverse=True)


def measure(rank: Callable, pieces: list[str], k: int) -> dict[str, float]:
    row = {}
    for kind, phrases in QUESTIONS_BY_KIND.items():
        results = {query: [pieces[n] for n in best(rank(query, pieces))] for query in phrases}
        row[kind] = round(my_recall(results, phrases, k), 2)
    return row


# %%
import pandas as pd

k = 3
pd.DataFrame(
    {"Keywords": measure(by_keywords, pieces, k), "Vectors": measure(by_vectors, pieces, k)}
)

# %% [markdown]
# Each ranking fails in its own way, so many real systems use both. Which matters more depends on
# how *your* users ask. Try `k = 1` and `k = 10`: more pieces can only raise recall, but the model
# has to read them all.
#
# ## Search as a tool
#
# Who writes the query? There are two designs.
#
# | Design | The part that changes | The query |
# | :-- | :-- | :-- |
# | **search first** | the assembler adds the best pieces as notes | the user's words, once |
# | **search as a tool** | none: there is one more tool | the model's words, as often as it likes |
#
# You built the first for notes in lesson 07. The second costs more steps, but after a miss the
# model can try "damaged" in place of "smashed".
#
# Our tool ranks by **keywords**. Nobody knows in advance what queries a model will write, so we
# could not ship their vectors.

# %%
RULES = f"""Answer the question briefly, using only the numbered pieces of our documents.
Back each fact with the piece's number and a short, exact quote, like this: [12: "its exact words"].
If the documents do not give the answer, say {NOT_FOUND}, and do not guess."""


def researcher(model: Model, pieces: list[str], rank: Callable) -> Agent:
    @tool(max_result=4000)
    def search(query: str) -> str:
        """Get the three pieces that best match some keywords. If they miss, try other words."""
        return numbered(pieces, best(rank(query, pieces))[:3]) or "No piece has those words."

    return Agent(model=model, instructions=RULES, tools=[search], context_limit=20_000)


# %% [markdown]
# The rules ask for **citations**, so that a reader can check the answer. This scripted model
# searches, and then cites a piece. It has a second answer ready, in case the first is sent back.


# %%
def careless_model() -> Model:
    return ScriptedModel(
        Reply(calls=[ToolCall("search", {"query": "warranty lamps"})]),
        'Five years [26: "covered for 60 months"].',
        'Three years [26: "covered for 36 months"].',
    )


question = "How long is the warranty on a lamp?"
researcher(careless_model(), pieces, by_keywords).run(question).answer

# %% [markdown]
# That looks well supported, but piece 26 says no such thing. A citation is only more text that the
# model wrote. Luckily, code can check it.
#
# ## Check the citations
#
# The part to change is the **parser**. It already sends a bad call back to the model, and now it
# will send back a bad answer too. We supply the text handling:
#
# | Function | What it gives |
# | :-- | :-- |
# | `citations(answer)` | a list of pairs, such as `[(26, "covered for 60 months")]` |
# | `pieces_shown(context)` | the pieces that the searches returned, as a dict from number to text |
# | `is_quoted(quote, piece)` | True if the piece holds those words, in a row |
#
# Leave an honest way out. If every answer needed a citation, a model that found nothing could pass
# only by citing something beside the point. So `NOT_FOUND` is allowed, but only after a search.
#
# ### Exercise 5: a parser that checks citations
#
# To send an answer back, return `Decision(error="...")`. The model reads that error, so say what it
# should do. Write about fourteen lines.

# %%
from agentlab.parser import parse


def parse_cited(reply: Reply, context: Context) -> Decision:
    """Return parse(reply, context), unless that is an answer with one of these faults.

    1. The model has not searched: none of context.messages has the role "tool".
    2. The answer has no citation, and does not hold NOT_FOUND either.
    3. A citation names a piece that the model was not shown.
    4. A citation's quote is not in the piece that it names.
    """
    ### BEGIN SOLUTION
    ...  # the build takes this body from the package
    ### END SOLUTION


# %%
check("18-cited", parse_cited)

# %% [markdown] tags=["hints"]
# 1. Start with `decision = parse(reply, context)`. If `decision.answer is None`, return it at once.
# 2. Write one `if` for each fault. Faults 3 and 4 go inside
#    `for number, quote in citations(decision.answer):`.
# 3. Return `decision` only after the loop, so that every citation is checked.

# %%
my_parse = yours_or_ours("18-cited", parse_cited)
agent = researcher(careless_model(), pieces, by_keywords)
agent.parse = my_parse
debug(agent.run(question))

# %% [markdown] tags=["quiz"]
# **Look.** Go to step 3, and read the context. What does the model have there that it did not have
# in step 2?
#
# - [ ] The text of piece 26 :: That has been there since the search in step 1.
# - [ ] The right answer, worked out by the parser :: The parser does not know the answer. It only
#   compares words.
# - [x] Its own answer, and the parser's error :: So it can correct itself. The user never sees the
#   first answer.

# %% [markdown]
# ## Break it on purpose
#
# This scripted model quotes the handbook perfectly.

# %%
honest_model = ScriptedModel(
    Reply(calls=[ToolCall("search", {"query": "Saturday telephone lines open"})]),
    'Yes, in the morning [56: "from 09:00 to 13:00 on Saturdays"].',
)
agent = researcher(honest_model, pieces, by_keywords)
agent.parse = my_parse
print(agent.run("Can customers ring us on Saturdays?").answer)
print(pieces[78])

# %% [markdown]
# The answer passed, and it is wrong: a notice at the back has changed the rule. Your parser proves
# that **the words are there**. It cannot prove that they answer the question, or that no other
# piece overrules them. The cure for this one is to correct the handbook.
#
# Now ask something that the handbook does not cover.

# %%
both_ways("How long is the warranty on a backpack?", pieces)

# %% [markdown]
# A ranking always has a first place, even when no piece holds the answer. Could you just ignore low
# scores? By vectors, the *right* piece for the smashed teapot scored less than two of these wrong
# ones. Something has to read the pieces and say "not here". That is the model's job, so test it.
#
# ## What a real model did
#
# We gave a large model ten tasks. Some use other words than the handbook, some meet an exception,
# and some need several pieces. Two have no answer, and pass only if the model says so.

# %%
for task in TASKS:
    print(f"{task.kind:15}{task.request}")

# %% [markdown]
# It did each task in four ways, all with the same `RULES`. "Search first" uses vectors, since its
# queries are known in advance. A recording fits only the exact requests that were made, so these
# agents use the course's answers to the exercises.

# %%
from agentlab.assembler import assemble
from agentlab.course.evaluation import evaluate, scoreboard

our_pieces = ours.split(HANDBOOK, PIECE_SIZE)


def stuffing(model: Model) -> Agent:
    everything = numbered(our_pieces, range(len(our_pieces)))
    return Agent(model=model, instructions=f"{RULES}\n\n{everything}", context_limit=20_000)


def search_first(model: Model) -> Agent:
    def assemble_with_pieces(instructions: str, tools: dict, memory: Memory) -> Context:
        request = [each.text for each in memory.short_term.messages if each.role == "user"][-1]
        scores = ours.cosine_scores(vector(request), [vector(piece) for piece in our_pieces])
        notes = numbered(our_pieces, best(scores)[:3]).splitlines()
        return replace(assemble(instructions, tools, memory), notes=notes)

    return Agent(model=model, instructions=RULES, assemble=assemble_with_pieces)


def search_tool(model: Model) -> Agent:
    return researcher(model, our_pieces, ours.keyword_scores)


def checked_search_tool(model: Model) -> Agent:
    agent = search_tool(model)
    agent.parse = ours.parse_cited
    return agent


WAYS = {
    "stuffing": stuffing,
    "search first": search_first,
    "search as a tool": search_tool,
    "the tool, citations checked": checked_search_tool,
}


# %%
def try_tasks(way: Callable, model: Model) -> pd.DataFrame:
    return evaluate(lambda shop: way(model), TASKS, progress=False)


model = large_model("18-search")
print(model.source)
tables = {name: try_tasks(way, model) for name, way in WAYS.items()}
scoreboard(tables)

# %% [markdown]
# Here is each task, and why it failed if it did.

# %%
outcomes = {name: table["why"].replace("", "passed") for name, table in tables.items()}
pd.DataFrame(outcomes).assign(kind=[task.kind for task in TASKS])

# %% [markdown]
# To see the queries that the model wrote, open a run. Change the number for another task.

# %%
debug(tables["the tool, citations checked"]["run"][7])

# %% [markdown]
# - **Stuffing passed every task,** and cost the most: about six times the tokens of search as a
#   tool.
# - **Search first** was the cheapest, and failed four. Each time, a piece that the model needed was
#   not among the three. In three of those, it said so.
# - **Search as a tool** mended those three. It tried "lamps" after "reading light", and followed
#   Gull Island to its zone, and the zone to its surcharge.
# - **Checking the citations changed nothing.** Every quote was real, so no answer was sent back.
#
# Both kinds of search failed on free delivery. They found the old rule, quoted it correctly, and
# never saw the notice at the back that changes it. That is the fault that you made on purpose
# above. An answer that looks complete gives a model no reason to search again.
#
# Every way admitted that the last two answers are not there. This is one try at ten tasks, which a
# model wrote, and the tokens are estimates.

# %% [markdown]
# **When is search not worth it?** When the text fits the context easily and you ask few questions.
# Stuffing needs no code, and it cannot leave out the piece that matters. Search also suits
# questions about one place in a text. It cannot "list every form in the handbook" from three
# pieces.
#
# ## Ask your own question
#
# This agent uses your pieces, your ranking and your parser. It runs on your connected model. If you
# have none, the cell waits while you carry its messages to a chatbot. What you paste goes to that
# chatbot.


# %%
def ask(question: str, pieces: list[str]) -> None:
    agent = researcher(your_model(), pieces, by_keywords)
    agent.parse = my_parse
    print(agent.run(question))


my_question = ""  # such as "Can I work from home in my first month?"
if my_question:
    ask(my_question, pieces)

# %% [markdown]
# ## Going deeper: how big is a piece?
#
# Smaller pieces cost fewer tokens. Here is the recall of your keyword ranking at four sizes, in
# characters.

# %%
pd.DataFrame(
    {size: measure(by_keywords, my_split(HANDBOOK, size), 3) for size in [50, 100, 200, 400]}
)

# %% [markdown]
# A small piece is cut in the middle of a thought, so the words that match the query can land in one
# piece and the answer in the next. At the other extreme, one huge piece has perfect recall, and is
# just stuffing. So always judge recall together with tokens.
#
# ## Going deeper: your own files
#
# Name a folder of `.txt` or `.md` files, of up to 1 MB in all. `read_folder` joins them into one
# text, with each file's name in its headings. It skips other files, and changes nothing. `terms`
# and the embedding model were both made for English. On Binder or the course's web site, first make
# a folder in the list of files, and drag your files into it.

# %%
my_folder = ""  # such as "~/Documents/notes", or on Windows r"C:\Users\me\notes"
my_query = ""

my_pieces = my_split(read_folder(my_folder), PIECE_SIZE) if my_folder else pieces
if my_query:
    display(ranking_picture(my_query, my_pieces, {"Keywords": by_keywords(my_query, my_pieces)}))

# %% [markdown]
# So far, nothing has left your computer. If you ask a question, the pieces that the agent finds go
# to the model or the chatbot, so use nothing private.

# %%
my_question = ""
if my_question:
    ask(my_question, my_pieces)

# %% [markdown]
# Vectors for new text need the embedding model itself. That is an optional extra, with a download
# of about 90 MB. If you do not have it, this cell says how to install it. It cannot run on the
# course's web site. A large folder takes a minute or two.

# %%
use_vectors = False
if use_vectors and my_query:
    display(both_ways(my_query, my_pieces))

# %% [markdown]
# ## Takeaways
#
# - To search, split a text into pieces that make sense alone, rank them, and show the best few.
# - Keywords match spelling, and vectors match meaning. Measure recall on your users' questions.
# - As a tool, search lets the model choose the query and try again. Each try is another step.
# - Code can check that a quote is real. It cannot check that the answer is right.
# - Give the model a way to say "not found", and include tasks that need it.

# %% [markdown] tags=["quiz"]
# ## Test yourself
#
# **1.** Your agent gives a wrong answer about a rule that is in the handbook. What do you look at
# first?
#
# - [ ] Whether a larger model does better :: No model can use a piece that it was not shown.
# - [x] Whether the right piece was in the context :: If it was not, the search failed. If it was,
#   the model did. The two need different cures.
# - [ ] Whether the instructions say "be accurate" :: Asking cannot supply a missing fact.

# %% [markdown] tags=["quiz"]
# **2.** The agent says `NOT_FOUND`, and your parser accepts it. What do you know?
#
# - [ ] The handbook does not hold the answer :: It may, in words that the model did not try.
# - [ ] Every piece scored 0 :: Most queries match something, even when the answer is not there.
# - [x] Only that it searched at least once :: So tell the user "I could not find it", and not
#   "there is no such rule".

# %% [markdown]
# ## The same thing elsewhere
#
# Others call a piece a *chunk*, and a ranking function a *retriever*. The usual keyword ranking,
# *BM25*, is yours with corrections for long pieces and repeated words. A *vector store* keeps
# vectors, and finds the nearest quickly.
#
# | Framework | Search | Checking the answer |
# | :-- | :-- | :-- |
# | OpenAI Agents SDK | `FileSearchTool`, or a tool of your own | `output_guardrails` |
# | LangGraph | a retriever as a tool, in a `ToolNode` | your own node, and a conditional edge |
# | smolagents | a `Tool` of your own that calls a retriever | `final_answer_checks` |
#
# **Stretch.** Write `by_both(query, pieces)`. The two kinds of score have different scales, so use
# places: give a piece `1 / place` from each ranking, and add the two. Does `measure` show that it
# beats both?
