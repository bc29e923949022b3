"""Auto-graded NumPy exercises on the chain rule and backpropagation."""

__version__ = "0.1.0"
