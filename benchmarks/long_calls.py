"""Pages of our own for `fill`, `slide` and `read_list`, run and judged as in `forms`."""

from benchmarks import forms
from benchmarks.sweep import sweep

_HEAD = """<!doctype html><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<style>
body { margin: 0; padding: 54px 0 34px; font: 17px sans-serif; background: #f2f2f7 }
h1, p { margin: 14px 16px 6px } input { font: inherit; outline: 0; caret-color: #0a7aff }
.box { display: block; width: 84%; margin: 6px 16px 26px; padding: 13px; border: 1px solid #999;
  border-radius: 10px }
.row { display: flex; align-items: center; height: 50px; padding: 0 20px; background: #fff;
  border-bottom: 1px solid #ddd }
.row span { width: 120px } .row input { border: 0; flex: 1; min-width: 0 }
[type=range] { display: block; width: 66%; margin: 12px 0 34px 90px }
</style><script>
window.felt = [];
addEventListener("input", (e) => felt.push(`${e.target.name}=${e.target.value}`));
addEventListener("mousedown", (e) => e.target.matches("p, span") && e.preventDefault());
</script>"""
_TREES = ["Ash", "Birch", "Cedar", "Elm", "Elm", "Elm", "Fir", "Hazel", "Larch", "Oak", "Oak"] * 4


def _boxed(*names):
    return "".join(f'<p>{name}</p><input class=box name="{name}">' for name in names)


def _rows(*names):
    return "".join(f'<div class=row><span>{n}</span><input name="{n}"></div>' for n in names)


def _slider(name, most, unit=""):
    shows = f"this.previousSibling.lastChild.textContent = this.value + '{unit}'"
    caption = f'<p>{name}<b style="float:right">{most // 5}{unit}</b></p>'
    return f'{caption}<input type=range name={name} max={most} value={most // 5} oninput="{shows}">'


_LATE = """<script>addEventListener("paste", (e) => {
  e.preventDefault();
  const text = e.clipboardData.getData("text/plain");
  setTimeout(() => document.execCommand("insertText", false, text), 3200);
})</script>"""
PAGES = {
    name: _HEAD + body
    for name, body in {
        "long": "<h1>Delivery</h1>" + _rows("Given name", "Surname")
        + _boxed("Street", "District", "Town", "Region", "Country", "Doorbell", "Landmark"),
        "late": "<h1>Feedback</h1>" + _boxed("Comment") + _LATE,
        "sliders": "<h1>Sound</h1>" + _slider("Volume", 100, "%") + _slider("Bass", 10),
        "list": "<h1>Trees</h1>" + "".join(f"<div class=row>{tree}</div>" for tree in _TREES),
        "hidden": '<h1>Contact</h1><p style="position:absolute;top:46.5vh;margin:0 12px" '
        'onmousedown="felt.push(\'kate\')">Kate</p>',
    }.items()
}  # fmt: skip
_ADDRESS = {
    "Surname": "Quill",
    "Street": "12 Mill Lane",
    "Landmark": "Old oak",
    "Given name": "Wren",
}


def _case(name, page, *calls, **right):
    return {"name": name, "own": page, "calls": calls, "right": [{"ok": True, **right}]}


CASES = [
    _case(
        "fill",
        "long",
        ["fill", {"fields": [{"into": into, "text": text} for into, text in _ADDRESS.items()]}],
        fields=_ADDRESS | {"Town": "", "District": "", "Doorbell": ""},
    ),
    _case(
        "late-paste",
        "late",
        ["type_text", {"text": "Very quick", "into": "Comment"}],
        fields={"Comment": "Very quick"},
    ),
    _case(
        "slide",
        "sliders",
        ["slide", {"label": "Bass", "to": 0.8}],
        ["slide", {"label": "Volume", "value": "65%"}],
        fields={"Volume": "65", "Bass": "8"},
    ),
    _case("read-list", "list", ["read_list"], says=r"\W++n?\W*+".join(["Trees", *_TREES, "That"])),
    _case("under-the-button", "hidden", ["tap", {"label": "Kate"}], felt=["kate"]),
]


def case(number):
    return forms.case(number, CASES, PAGES)


if __name__ == "__main__":
    forms.report(sweep("long_calls", case, len(CASES), __doc__))
