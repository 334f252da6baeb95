"""Work that outlives a call: one task, tasks delegated by a parent, and watching."""
