"""Grades and feedback, in the files that Canvas and Moodle take back."""

from chaingrade.reports.lms.feedback import write_feedback_zip
from chaingrade.reports.lms.gradebook import Gradebook, read_gradebook
from chaingrade.reports.lms.upload import write_upload

__all__ = ["Gradebook", "read_gradebook", "write_feedback_zip", "write_upload"]
