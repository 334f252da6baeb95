"""Android 10 and later, with gestures or with three buttons, in English and Chinese."""
