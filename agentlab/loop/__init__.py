"""What holds whichever parts are swapped in: each part's turn, child runs, and sub-agents."""
