"""What is known of the chat apps in which an owner writes."""
