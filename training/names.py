"""What each icon of a set means, going by the name that its makers gave it."""

import re

# Each meaning, and what the sets call it once words for style, size and frame are taken out.
_CALLED = {
    "back": "chevron-left arrow-left arrow-back chevron-back angle-left left nav-arrow-left back "
    "keyboard-arrow-left navigate-before arrow-back-ios-new arrow-ios-back arrow-ios-left "
    "arrow-narrow-left keyboard-backspace",
    "forward": "chevron-right arrow-right arrow-forward chevron-forward angle-right right "
    "nav-arrow-right keyboard-arrow-right navigate-next arrow-forward-ios arrow-ios-forward "
    "arrow-ios-right arrow-narrow-right",
    "up": "chevron-up angle-up up nav-arrow-up keyboard-arrow-up expand-less caret-up "
    "arrow-drop-up arrow-ios-up arrowtriangle-up",
    "arrow up": "arrow-up arrow-upward arrow-narrow-up",
    "down": "chevron-down angle-down down nav-arrow-down keyboard-arrow-down expand-more "
    "caret-down arrow-drop-down arrow-ios-down arrowtriangle-down arrow-down arrow-downward",
    "close": "close x xmark x-mark times cancel clear dismiss cross multiply",
    "add": "add plus",
    "remove": "minus remove subtract-fluent subtract-carbon dash-bi",
    "check": "check checkmark done tick",
    "search": "search magnify magnifying-glass",
    "menu": "menu bars bars-3 line-horizontal-3 hamburger-menu three-bars navigation-fluent "
    "three-line-horizontal hamburger-button dehaze menu-left",
    "more": "more more-horiz more-vert more-horizontal more-vertical dots dots-vertical "
    "dots-horizontal dots-three dots-three-vertical three-dots three-dots-vertical ellipsis "
    "ellipsis-vertical ellipsis-horizontal ellipsis-h ellipsis-v kebab-horizontal "
    "overflow-menu-vertical overflow-menu-horizontal",
    "edit": "edit pencil pencil-simple create compose note-pencil pen mode-edit pencil-edit",
    "delete": "delete trash trash-can trash-simple bin trash-bin delete-forever",
    "share": "share ios-share share-ios share-android share-social share-network share-variant "
    "share-nodes box-arrow-up square-arrow-up-f7 export-ph export-variant arrow-up-on-square "
    "share-fat share-forward arrowshape-turn-up-right",
    "copy": "copy content-copy doc-on-doc copy-simple file-copy document-duplicate document-copy "
    "square-on-square",
    "settings": "settings setting cog gear gear-six cog-6-tooth cog-8-tooth",
    "star": "star star-border grade",
    "heart": "heart favorite favorite-border suit-heart heart-straight favourite",
    "home": "home house house-simple house-door",
    "person": "person user account account-box person-crop me user-avatar",
    "phone": "phone call telephone local-phone phone-call",
    "video": "video videocam video-camera camera-video",
    "message": "message chat chatbubble chat-bubble comment chatbox bubble-left chat-dots "
    "message-dots chat-text chatbubbles bubble-left-bubble-right chat-bubble-2 sms textsms forum "
    "chat-teardrop chat-bubble-left chat-bubble-oval-left chatbubble-ellipses ellipses-bubble "
    "text-bubble chat-left chat-left-text messages comments chats message-text bubble-chat",
    "mail": "mail email envelope envelope-simple",
    "camera": "camera photo-camera",
    "photo": "photo image picture images photo-library photo-on-rectangle insert-photo "
    "photo-fill-on-rectangle image-multiple collections",
    "mic": "mic microphone mic-none keyboard-voice",
    "send": "send paperplane paper-plane paper-airplane paper-plane-tilt paper-plane-right "
    "send-horizontal sent",
    "cart": "cart shopping-cart shopping-cart-simple bag shopping-bag handbag handbag-simple tote "
    "tote-simple bag-handle local-mall basket shopping-basket shopping-ant-design shopping-mdi",
    "bell": "bell notifications notifications-none bell-simple alert-fluent bell-ring bell-ringing "
    "notifications-active bell-badge bell-dot notification-hugeicons",
    "calendar": "calendar calendar-today calendar-month calendar-days calendar-blank event "
    "calendar-dots date-range calendar-ltr calendar-event",
    "eye": "eye visibility eye-off eye-slash visibility-off eyes-on eye-invisible view-off "
    "preview-open",
    "lock": "lock lock-closed locked lock-simple lock-on lock-key lock-keyhole",
    "location": "location location-on place map-pin map-marker geo location-pin local",
    "play": "play play-arrow",
    "pause": "pause",
    "refresh": "refresh reload arrow-clockwise arrow-counterclockwise sync rotate-cw refresh-cw "
    "arrows-clockwise arrow-2-circlepath arrow-path autorenew arrow-repeat arrow-sync",
    "download": "download download-simple file-download-ic arrow-download arrow-down-tray "
    "square-arrow-down-f7 arrow-down-to-line tray-arrow-down cloud-download save-alt",
    "info": "info information",
    "filter": "filter funnel filter-list funnel-simple line-horizontal-3-decrease list-filter "
    "filter-variant "
    "tune sliders sliders-horizontal sliders-vertical adjustments faders options-ion "
    "adjustments-horizontal faders-horizontal slider-horizontal-3 settings-adjust sliders-h",
    "scan": "scan viewfinder qrcode-viewfinder barcode-viewfinder qr-code-scanner qrcode-scan "
    "qr-scan scan-qr-code scan-barcode scan-code upc-scan",
    "backspace": "backspace delete-left delete-lucide delete-back",
    "return": "keyboard-return corner-down-left arrow-return-left return-f7 arrow-elbow-down-left "
    "arrow-enter-left subdirectory-arrow-left return-down-back return-carbon arrow-back-tabler",
    "shift": "shift arrow-big-up arrow-fat-up keyboard-shift",
    "globe": "globe language-ic language-material-symbols world globe-simple web-mdi",
    "emoji": "smiley smile emoji happy mood emoticon face-smile emoji-smile mood-smile",
    "bookmark": "bookmark bookmark-simple bookmark-border",
    "help": "help question question-mark",
}
_MEANING = {called: meaning for meaning, names in _CALLED.items() for called in names.split()}
MEANINGS = list(_CALLED)
# Where a set draws something else under a common name. None leaves the icon out.
_ITS_OWN = {
    ("ph", "caret-left"): "back",
    ("ph", "caret-right"): "forward",
    ("weui", "arrow"): "forward",
    ("weui", "like"): "heart",
    ("icon-park-outline", "like"): "heart",
    ("icon-park-solid", "like"): "heart",
    ("f7", "square-pencil"): "edit",
    ("carbon", "notification"): "bell",
    ("mingcute", "notification"): "bell",
} | dict.fromkeys(
    (icons, name)
    for name, sets in {
        "phone": "bi fluent icon-park-outline icon-park-solid bx",
        "video": "material-symbols la mingcute icon-park-outline icon-park-solid carbon tdesign",
        "delete": "icon-park-outline icon-park-solid majesticons mynaui gravity-ui",
        "more": "material-symbols ic mdi ant-design",
        "camera": "material-symbols ic",
        "clear": "ant-design icon-park-outline icon-park-solid tdesign",
        "cross": "lucide tabler mdi ph la mingcute icon-park-outline tdesign mynaui bx akar-icons",
        "cancel": "mdi tabler eva",
        "remove": "mdi jam",
        "back": "icon-park-outline icon-park-solid mingcute bi",
        "filter": "material-symbols ic",
        "location": "f7 bx lucide tabler mynaui iconoir mage",
        "scan": "carbon",
        "pen": "ph bi carbon mdi fluent",
        "create": "eva",
        "event": "ant-design",
    }.items()
    for icons in sets.split()
)
_STYLE = re.compile(
    r"outlined?|rounded|round|sharp|fill|filled|solid|bold|light|thin|regular|baseline|alt|o|sm|md"
    r"|lg|small|0\d|1[026]|2[048]|32|48"
)
_SHORTEST_WORD = 3
_FRAMES = {"circle", "square", "circled"}
_TWO_TONES = re.compile("twotone|duotone|two-tone|color")
# An icon with one of these words may look like a named one, so it is no example of the rest.
_ALSO_AKIN = (
    "radio checkbox toggle switch circle square list number letter people users group unlock "
    "upload undo redo rotate triangle zoom bubble stop rectangle ring format text"
)
_AKIN = {called.split("-")[0] for called in _MEANING} | set(_ALSO_AKIN.split())


def meaning_of(icons: str, name: str) -> str | None:
    """One of MEANINGS, a ticked box, "other", or None for an icon that teaches nothing."""
    if _TWO_TONES.search(name):
        return None
    words = [w for w in re.sub(r"-line$", "", name).split("-") if not _STYLE.fullmatch(w)]
    bare = [word for word in words if word not in _FRAMES]
    for each in (words, bare, [word.rstrip("1234") for word in bare]):
        called = "-".join(filter(None, each))
        if (icons, called) in _ITS_OWN:
            return _ITS_OWN[icons, called]
        if meaning := _MEANING.get(f"{called}-{icons}") or _MEANING.get(called):
            if meaning == "check" and bare != words:
                return "round tick" if "circle" in name else "square tick"
            return meaning
    return None if not bare or _AKIN & set(words) or len(bare[0]) < _SHORTEST_WORD else "other"
