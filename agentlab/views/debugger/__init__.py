"""The step-debugger. Python prepares the data, and `web/` has one ES module for each panel."""
