"""Scripts, written or recorded, that replay with no model."""
