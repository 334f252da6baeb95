"""A sketch of Android's own screens, around the same small apps as the twin's iPhone has."""
