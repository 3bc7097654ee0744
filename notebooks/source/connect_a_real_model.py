# %% [markdown]
# # Connect a real model
#
# This is optional: every lesson works without it. Once it is done, each `connect()` with nothing in
# its brackets gives you your own model.
#
# ## 1. Get a model
#
# A model on your own computer is free, and needs no key. Install [Ollama](https://ollama.com), then
# fetch a model that can call tools. This one is a download of a few gigabytes:
#
# ```text
# ollama pull qwen3:4b
# ```
#
# ## 2. Write the setting
#
# In JupyterLab choose *File > New > Text File*, and type this line:
#
# ```text
# AGENTLAB_MODEL=ollama:qwen3:4b
# ```
#
# Save it as `.env` in the folder that holds the lessons.
#
# ## 3. Try it

# %%
from agentlab import Agent, connect
from agentlab.course.shop import get_order_status

print(Agent(model=connect(), tools=[get_order_status]).run("Where is order A102?"))

# %% [markdown]
# The first line names the model. If it still says "simulated", the file was not found: check its
# name and its folder. If something else is wrong, the last line says what to do.
#
# A real model words things differently each time, so your outputs will not always match a lesson's
# text. To go back, change the line to `AGENTLAB_MODEL=simulated`.
