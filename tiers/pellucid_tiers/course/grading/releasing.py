"""Steps of `nbgrader generate_assignment`."""

# mypy: allow-untyped-calls, allow-subclassing-any, disable-error-code="import-untyped"

from nbformat import NotebookNode
from nbgrader.api import BaseCell, Comment, Grade, Notebook
from nbgrader.preprocessors import ClearSolutions, SaveCells

from pellucid_tiers import kernelspec
from pellucid_tiers.course.answers import has_solution, stub


class LeaveHoles(ClearSolutions):
    """Gives students the stub that `pellucid course verify` has tried."""

    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        if cell.cell_type != "code" or language != kernelspec.NAME:
            return bool(super()._replace_solution_region(cell, language))
        found, cell.source = has_solution(cell.source), stub(cell.source)
        return found


class ReviseCells(SaveCells):
    """Lets cells come and go after grading has begun. nbgrader would refuse, once it had deleted the release."""

    def _create_notebook(self, nb: NotebookNode) -> None:
        known = self.gradebook.find_assignment(self.assignment_id).notebooks
        notebook = next((each for each in known if each.name == self.notebook_id), None)
        if notebook and notebook.submissions:
            self._revise(notebook)
        else:
            super()._create_notebook(nb)

    def _revise(self, notebook: Notebook) -> None:
        book, place = self.gradebook, (self.notebook_id, self.assignment_id)
        # All are written again, because their order in the gradebook is the assignment's.
        for cell in notebook.source_cells:
            book.db.delete(cell)
        book.db.flush()
        for name, facts in self.new_source_cells.items():
            book.add_source_cell(name, *place, **facts)
        for old, new, save, marks in (
            (notebook.grade_cells, self.new_grade_cells, book.update_or_create_grade_cell, [Grade]),
            (notebook.solution_cells, self.new_solution_cells, book.update_or_create_solution_cell, [Comment]),
            (notebook.task_cells, self.new_task_cells, book.update_or_create_task_cell, [Grade, Comment]),
        ):
            added = new.keys() - {cell.name for cell in old}
            for cell in [cell for cell in old if cell.name not in new]:
                self._retire(cell)
            for name, facts in new.items():
                cell = save(name, *place, **facts)
                for submission in notebook.submissions if name in added else ():
                    book.db.add_all(mark(cell_id=cell.id, notebook_id=submission.id) for mark in marks)
        book.db.commit()
        self.log.warning("Grading has begun. To grade again: nbgrader autograde %s --force", self.assignment_id)

    def _retire(self, cell: BaseCell) -> None:
        """The autograder's marks can be had again, but not a person's."""
        by_hand = [mark for grade in cell.grades for mark in (grade.manual_score, grade.extra_credit)]
        by_hand += [comment.manual_comment for comment in cell.comments]
        if any(mark is not None for mark in by_hand):
            self.log.warning("'%s' is gone, but was marked by hand, so its marks still count", cell.name)
            return
        for row in [*cell.grades, *cell.comments, cell]:
            self.gradebook.db.delete(row)
