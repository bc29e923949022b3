"""Routes into the grader from otter, nbgrader and pytest."""
