"""From files, zips and LMS downloads to programs that a worker can load."""
