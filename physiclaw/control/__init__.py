"""The tools, declared once, and the one gate that every call passes."""
