"""Makes the three networks in models/. The product never imports this."""
