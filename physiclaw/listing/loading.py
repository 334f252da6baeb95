"""Whether a page is still loading."""

from __future__ import annotations

import re

from physiclaw.listing import Listing
from physiclaw.listing.wording import SPINNING

LOADING = re.compile(r"loading\b|please ?wait|加载中|正在加载|请稍|載入中", re.IGNORECASE)


def is_loading(listing: Listing) -> bool:
    return SPINNING in listing.notes or any(LOADING.match(e.label) for e in listing.elements)
