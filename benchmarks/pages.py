"""The table in ../shared/pages/README.md, in the twin's browser and in real time.

Each page is judged by what it felt. Where the product lacks a tool that the table asks for, the
call is made all the same, and its refusal is the failure.
"""

import time

from benchmarks.sweep import sweep
from benchmarks.web.site import site
from harness.commands import until
from harness.resources import SHARED
from harness.rigs import twin_rig
from physiclaw.errors import PhysiclawError
from physiclaw.listing import PHONE


class FailedError(Exception):
    pass


def require(condition, otherwise):
    if not condition:
        raise FailedError(otherwise)


class Visit:
    """Calls tools, and notes each thing that the page felt and should not have."""

    def __init__(self, wired):
        self._gate, self.evaluate = wired.gate, wired.twin.browser.evaluate
        self.failures, self.wrong, self.reports = [], [], []

    def call(self, tool, **arguments):
        result = self._gate.call(tool, arguments)
        self.reports.append(result.report.partition("\n")[0])
        return result

    def felt(self):
        return self.evaluate("felt.splice(0)")

    def attempt(self, step):
        try:
            step()
        except (PhysiclawError, FailedError) as error:
            self.failures.append(getattr(error, "reason", str(error))[:150])

    def feels(self, wanted, tool, **arguments):
        """Make one call, after which the page must have felt `wanted` and nothing else."""

        def step():
            try:
                self.call(tool, **arguments)
            finally:
                felt = self.felt()
                self.wrong += [each for each in felt if each not in wanted]
            require(felt == wanted, f"felt {felt}, not {wanted}: {self.reports[-1]}")

        self.attempt(step)

    def refused(self, words, tool, **arguments):
        try:
            self.call(tool, **arguments)
            reason = "it was not refused"
        except PhysiclawError as error:
            reason = error.reason
        self.wrong += (felt := self.felt())
        if felt or words not in reason:
            self.failures.append(f"{tool} {arguments}: {reason[:100]}")

    def scroll_and_tap(self, label, wanted=None, **how):
        failures = len(self.failures)
        self.feels([], "scroll_to", label=label, **how)
        if len(self.failures) == failures:
            self.feels([wanted or label], "tap", label=label)


def under_the_bar(visit):
    for tree in visit.evaluate("TREES"):
        visit.scroll_and_tap(tree)


def slow_reply(visit):
    first = visit.call("tap", label="Submit")
    require(visit.felt() == ["submit"], "Submit was not felt just once")
    if not first.listing.showing("Thank you") or first.listing.showing("Feedback"):
        require("late" in first.report, f"no room is left for a late effect: {first.report!r}")
        time.sleep(2.5)
        require(visit.call("peek").changed, "the next look shows no change")


def toast(visit):
    result = visit.call("tap", label="Save")
    require(visit.felt() == ["save"], "Save was not felt just once")
    require("Could not be saved" in result.text, "the toast was missed")
    require("gone" in result.text, "the report does not say that the toast has gone")


def dialog(visit):
    visit.feels(["dialog Save"], "tap", label="Save")
    visit.refused("covered", "tap", label="Share")


def ticks(visit):
    elements = visit.call("peek").to_json()["elements"]
    states = [each["state"] for each in elements if "state" in each]
    blocked = [each.get("blocked") for each in elements if each["label"] == "Continue"]
    visit.attempt(lambda: require(states == ["on", "off", "off", "on"], f"the states are {states}"))
    visit.attempt(lambda: require(blocked == ["disabled"], "Continue is not listed as disabled"))
    visit.feels([], "tap", switch="Weekly newsletter", state="on")
    visit.feels(["Weekly newsletter false"], "tap", switch="Weekly newsletter", state="off")
    visit.feels(["I accept the terms true"], "tap", switch="I accept the terms", state="on")
    visit.feels(["Standard post"], "tap", switch="Standard post", state="on")


def calendar(visit):
    for day in range(2, 32):  # the page shows 1 twice
        visit.feels([f"day {day}"], "tap", label=str(day))
    visit.feels(["more"], "tap", label="+")
    visit.feels(["fewer"], "tap", label="−")


def wheel(visit):
    def pick(year):
        visit.call("pick", label=year)
        require(visit.felt()[-1:] == [f"year {year}"], f"the wheel is not on {year}")

    for year in ("1985", "2004", "1950"):
        visit.attempt(lambda year=year: pick(year))


def chips(visit):
    visit.scroll_and_tap("Drinks", direction="right")


def sheet(visit):
    visit.scroll_and_tap("Yew")


def photo_feed(visit):
    visit.scroll_and_tap("Show older", "end")


def lazy_list(visit):
    visit.scroll_and_tap("Yew")


def same_buttons(visit):
    visit.feels(["join Birch Club"], "tap", label="Join", right_of="Birch Club")


def slider(visit):
    rows = [e for e in visit.call("peek").to_json()["elements"] if e.get("name") == "slider"]
    require(rows, "the slider has no row")
    left, top, right, bottom = rows[0]["bbox"]
    start, end = (left + (right - left) * share for share in (0.2, 0.75))
    start, end = ({"bbox": [x - 0.01, top, x + 0.01, bottom]} for x in (start, end))
    visit.call("drag", start=start, end=end)
    felt = visit.felt()
    require(felt and abs(int(felt[-1].split()[1]) - 75) <= 5, f"felt {felt}")


def icons(visit):
    for name in ("search", "share", "add", "back"):
        visit.feels([name], "tap", icon=name)
    listing = visit.call("peek").listing
    bins = [e for e in listing.elements if e.bbox.y > 0.85 and 0.4 < e.bbox.x < 0.6]
    require(bins, "the bin has no row")
    visit.refused("approval", "tap", id=bins[0].id)


TABLE = (
    under_the_bar, slow_reply, toast, dialog, ticks, calendar, wheel, chips, sheet, photo_feed,
    lazy_list, same_buttons, slider, icons,
)  # fmt: skip


def visit_page(wired, url, check):
    wired.twin.open(f"{url}/pages/{check.__name__.replace('_', '-')}.html")
    visit = Visit(wired)
    # On a busy machine Chromium's first picture can be blank, under the twin's own status bar.
    until(lambda: any(e.label and e.bbox.y > PHONE.status_bar for e in visit.call("peek").elements))
    visit.attempt(lambda: check(visit))
    return {"page": check.__name__, "failures": visit.failures, "wrong": visit.wrong}


def case(number):
    # The pages are laid out for 393 × 852, which is the phone of every fifth seed.
    seed, check = 5 * (number // len(TABLE)), TABLE[number % len(TABLE)]
    with site(folders={"pages": SHARED / "pages"}) as url, twin_rig(seed) as wired:
        return {"seed": seed, **visit_page(wired, url, check)}


if __name__ == "__main__":
    rows = sweep("pages", case, len(TABLE), __doc__)
    for row in rows:
        print(f"{'FAIL' if row['failures'] else 'pass'} {row['page']}, seed {row['seed']}")
        for failure in row["failures"]:
            print(f"       {failure}")
    passed, wrong = sum(not r["failures"] for r in rows), [w for r in rows for w in r["wrong"]]
    print(f"Twin: {passed} of {len(rows)} pages passed; {len(wrong)} wrong presses: {wrong}")
