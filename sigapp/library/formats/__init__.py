"""One module for each format: the step that leads to it. A released step never changes."""
