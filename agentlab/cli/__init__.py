"""The `agentlab` command, and what it needs from Jupyter."""
