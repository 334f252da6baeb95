"""The commands. Heavy modules are imported where they are used, so that each starts quickly."""
