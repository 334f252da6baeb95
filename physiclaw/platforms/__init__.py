"""What is known of each system. The rest of the product holds one `Platform`, and asks it.

A picture that a comment here names is in the shared screens.
"""
