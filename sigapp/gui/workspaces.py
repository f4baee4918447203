"""The workspaces. Each is imported on a job's thread when first wanted."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6 import QtCore, QtGui, QtWidgets

from sigapp.gui.workspace import Workspace
lazy from sigapp.gui.batch.workspace import BatchWorkspace
lazy from sigapp.gui.cases.workspace import CasesWorkspace
lazy from sigapp.gui.enroll.workspace import EnrollWorkspace
lazy from sigapp.gui.evaluate.workspace import EvaluateWorkspace
lazy from sigapp.gui.examine.workspace import ExamineWorkspace
lazy from sigapp.gui.retinas.workspace import RetinasWorkspace

# PySide builds each class on first use, and a job's thread can meet one that is half built.
for _module in (QtCore, QtGui, QtWidgets):
    for _name in dir(_module):
        getattr(_module, _name)


@dataclass(frozen=True)
class Entry:
    question: str
    load: Callable[[], type[Workspace]]


def _cases() -> type[Workspace]:
    return CasesWorkspace


def _enroll() -> type[Workspace]:
    return EnrollWorkspace


def _examine() -> type[Workspace]:
    return ExamineWorkspace


def _retinas() -> type[Workspace]:
    return RetinasWorkspace


def _batch() -> type[Workspace]:
    return BatchWorkspace


def _evaluate() -> type[Workspace]:
    return EvaluateWorkspace


ALL = {
    "Cases": Entry("Where does this matter stand?", _cases),
    "Enroll": Entry("Do I have enough good references?", _enroll),
    "Examine": Entry("Is this one genuine, and why?", _examine),
    "Retinas": Entry("What did the model see?", _retinas),
    "Batch": Entry("Which of these need my eyes?", _batch),
    "Evaluate": Entry("How far can I trust it?", _evaluate),
}
