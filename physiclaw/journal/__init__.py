"""What happened: written once, and read back for the console, the recorder and reports."""
