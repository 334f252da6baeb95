"""A body made of a camera, an arm and a bridge."""
