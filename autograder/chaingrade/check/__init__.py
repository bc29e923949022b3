"""The judge. It needs NumPy alone, imports only relatively, and ships to students."""
