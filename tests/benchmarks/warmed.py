"""Imported by `killing`'s fork server, so that its victims begin to write at once."""

import cv2

from sigapp.demo.known_answers import answers
from sigapp.gui import workspaces

cv2.setNumThreads(0)  # a fork has no threads
list(answers())
for entry in workspaces.ALL.values():
    entry.load()
