"""Saving the PDF report, from Examine or Batch."""

from collections.abc import Sequence

from sigapp.gui.jobs import Job
from sigapp.gui.widgets import files
from sigapp.gui.workspace import Workspace
from sigapp.library.records import Examination


def save_report(workspace: Workspace, job: Job, records: Sequence[Examination]) -> None:
    numbers = [record.id for record in records]
    name = f"Examination {numbers[0]}.pdf" if len(numbers) == 1 else "Examinations.pdf"
    if job.busy:
        workspace.banner.show_notice("Wait for the report being written, or press Cancel.")
    elif path := files.ask_destination(workspace, "Save Report", name, "PDF (*.pdf)"):
        report = workspace.session.workbench.reports.of_examinations
        job.start(
            lambda progress: report(numbers, path, progress, overwrite=True),
            workspace.banner.show_notice,
            "Writing the report",
        )
