"""Has `otter run` and `otter.api.grade_submission` grade as Gradescope does.

otter imports this while it stands in the student's folder, so it imports nothing that otter has
not, and the grading happens in another process.
"""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

import nbformat
from otter.plugins import AbstractOtterPlugin
from otter.run.run_autograder.utils import OtterRuntimeError

from chaingrade.integrations.otter.results import grading_results

# otter copies files/ and tests/ beside the student's work. Of all other names, `otter grade` takes
# into its image only its own scripts and `requirements.*`.
PAYLOAD = "requirements.zip"


class ConfinedGrading(AbstractOtterPlugin):
    def before_grading(self, config: Any) -> None:
        work = Path(self.submission_path)
        _remove_additions(work.parent)
        self._results = grading_results(_grade(work.parent.parent))
        if self._results.has_catastrophic_failure():
            raise self._results.catastrophic_error  # as otter itself does, and so gives no score
        _leave_blank(work)

    def before_execution(self, submission: Any) -> Any:
        return nbformat.v4.new_notebook()

    def after_grading(self, results: Any) -> None:
        # This also clears any failure of otter's kernel, which had no part in the grade.
        vars(results).update(vars(self._results), notebook=results.notebook)


def _remove_additions(folder: Path) -> None:
    """What otter put among the student's files would change the draw of hidden cases."""
    shutil.rmtree(folder / "tests")
    if not (folder / "__init__.py").stat().st_size:
        (folder / "__init__.py").unlink()


def _grade(root: Path) -> dict[str, Any]:
    grader = root / "source" / "grader"
    with zipfile.ZipFile(root / "source" / PAYLOAD) as payload:
        payload.extractall(grader)
    ended = subprocess.run([sys.executable, grader, root], cwd=root, capture_output=True)
    if ended.returncode:
        cause = ended.stderr.decode(errors="replace")
        raise OtterRuntimeError(f"grader_error: ended with status {ended.returncode}\n{cause}")
    return json.loads((root / "results" / "results.json").read_bytes())


def _leave_blank(work: Path) -> None:
    """Empty otter's copy of the submission.

    otter goes on to unpickle the student's log, and to start a kernel that imports from there.
    """
    for path in work.parent.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    blank = nbformat.writes(nbformat.v4.new_notebook()) if work.suffix == ".ipynb" else ""
    work.write_text(blank, encoding="utf-8")
