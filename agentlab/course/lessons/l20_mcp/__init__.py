"""What lesson 20 uses: two MCP servers, a bare client, its picture and its tasks."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
