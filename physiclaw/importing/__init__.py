"""Read the public PhysiClaw's folder, and bring over what can come."""
