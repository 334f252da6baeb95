"""The LLM loop: a task in words in, a checked result out."""
