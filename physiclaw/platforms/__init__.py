"""What is known of each platform's screens."""
