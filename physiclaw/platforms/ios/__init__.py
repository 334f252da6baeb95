"""iOS 16 to 26 on an iPhone with no Home button, in English and Chinese."""
