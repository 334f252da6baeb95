"""Camera pixels, screen fractions and millimetres, and the profile that ties them together."""
