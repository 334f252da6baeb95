"""What is risky, what the owner has approved, and what is secret. It touches nothing."""
