"""A life in this process: its own modules and random numbers, and watching what it keeps."""
