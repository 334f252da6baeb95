"""What is known of iOS and its apps. A picture named here is in the shared screens."""
