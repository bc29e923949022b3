"""Feedback pages, the class report and gradebooks, all made from results."""
