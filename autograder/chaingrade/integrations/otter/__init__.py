"""The otter hand-out, the zip for Gradescope, and the plugin behind `otter run`."""
