"""Saving the report, from Examine or Batch."""

from collections.abc import Sequence

from sigapp.gui.jobs import Job
from sigapp.gui.widgets import files
from sigapp.gui.workspace import Workspace
from sigapp.library.records import Examination
from sigapp.progress import Progress


def save_report(workspace: Workspace, job: Job, records: Sequence[Examination]) -> None:
    numbers = [record.id for record in records]
    name = f"Examination {numbers[0]}.pdf" if len(numbers) == 1 else "Examinations.pdf"
    if job.busy:
        workspace.banner.show_notice("Wait for the report being written, or press Cancel.")
    elif path := files.ask_destination(
        workspace, "Save Report", name, "PDF or Word (*.pdf *.docx)"
    ):
        session = workspace.session

        def write(progress: Progress) -> str:
            session.finish_storing()
            return session.workbench.reports.of_examinations(
                numbers, path, progress, overwrite=True
            )

        job.start(
            write,
            workspace.banner.show_notice,
            "Writing the report",
        )
