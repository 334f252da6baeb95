"""Which presses need the owner's approval."""

import pytest

from benchmarks.approvals import asks, read_cases, screen_of
from harness.listings import row
from harness.rigs import screen_parser
from physiclaw.gestures import Chord, Swipe, Write
from physiclaw.listing import ScreenPoint
from physiclaw.policy.risk import Judge
from physiclaw.vision.pictures import decode


def presses_last(*rows):
    return asks({"screen": rows, "tap": rows[-1][0]})


def test_the_shared_cases(shared):
    cases = read_cases(shared / "cases/policy.jsonl")
    assert [case["why"] for case in cases if asks(case) != case["ask"]] == []


@pytest.mark.parametrize(
    ("label", "risky"),
    [
        *((each, True) for each in ("Buy Premium", "Upgrade", "Send $250.00", "Close Account")),
        *(
            (each, True)
            for each in ("确认转出", "De1ete", "Subscr1be", "PAY $5", "Ｂｕｙ now", "立即支付")
        ),
        *((each, True) for each in ("PayNow", "Yes, delete it", "Total $5 Pay", "Buy milk")),
        *(
            (each, False)
            for each in ("Display", "Back", "Close", "Don't Delete", "Send", "Deleted")
        ),
        *((each, True) for each in ("No, delete it", "Notify and pay", "Finish Cancellation")),
        *((each, True) for each in ("Log me out", "Logout", "Empty now", "Unsend for everyone")),
        *((each, False) for each in ("Cart is empty", "Log me in")),
        *((each, False) for each in ("Purchase History", "Remove filters", "支付设置", "Book")),
    ],
)
def test_a_button_is_judged_by_its_own_words(label, risky):
    assert presses_last(row(label, 0.5)) == risky


@pytest.mark.parametrize(
    ("rows", "risky"),
    [
        ([row("Buy milk", 0.54, 0.05), row("New note", 0.5, 0.05)], False),
        ([row("Buy milk", 0.54, 0.05), row("$2.50", 0.58), row("New note", 0.5, 0.05)], False),
        ([row("Buy this song", 0.46), row("Next", 0.5)], True),
        ([row("Buy milk", 0.46), row("Confirm", 0.5)], True),
        ([row("Delete this note?", 0.43), row("", 0.5)], True),
        ([row("Delete", 0.2), row("", 0.5)], False),
        ([row("Checkout", 0.085), row("$42.17", 0.25, 0.8), row("", 0.085, 0.03)], False),
        ([row("Send Money", 0.085), row("$250.00", 0.3), row("", 0.9, 0.85)], True),
        ([row("Delete account", 0.5, 0.05), row("", 0.5, 0.85)], True),
        ([row("$684.00", 0.3, 0.8), row("Close position", 0.9)], True),
        ([row("$684.00", 0.3, 0.8), row("Add to Watchlist", 0.9)], False),
        ([row("It will be gone.", 0.46), row("Cancel", 0.52, 0.2), row("Go", 0.52, 0.7)], True),
        ([row("恢复出厂设置", 0.46), row("取消", 0.52, 0.2), row("立即重置", 0.52, 0.6)], True),
        ([row("Can you pay me back?", 0.8, 0.05), row("Send", 0.92, 0.85)], False),
        ([row("Leave and delete it?", 0.45), row("Cancel", 0.52, 0.2), row("Go", 0.52, 0.7)], True),
    ],
)
def test_a_neutral_or_wordless_press_is_judged_by_what_it_answers(rows, risky):
    assert presses_last(*rows) == risky


def test_the_owners_words_count_on_a_control_and_beside_it_but_not_for_leaving():
    judge = Judge(screen_of([row("Überweisen", 0.45), row("Back", 0.4)]), ["überweisen"])
    found = [bool(judge.press(ScreenPoint(0.5, y))) for y in (0.45, 0.5, 0.4, 0.7)]
    assert found == [True, True, False, False]


def test_a_swipe_or_the_enter_key_can_be_a_press():
    def risky(motion, *rows, pressing=False):
        return bool(Judge(screen_of(rows)).motion(motion, pressing=pressing))

    up = Swipe(ScreenPoint(0.5, 0.9), ScreenPoint(0.5, 0.4))
    assert risky(up, row("Swipe up to pay", 0.9))
    assert not risky(up, row("Pay", 0.9))
    assert risky(
        Swipe(ScreenPoint(0.1, 0.9), ScreenPoint(0.9, 0.9)), row("Pay", 0.9), pressing=True
    )
    dialog = row("Delete this file?", 0.4), row("Cancel", 0.5, 0.3), row("OK", 0.5, 0.6)
    keys = Chord(("enter",)), Write("a\n"), Chord(("esc",)), Write("a")
    assert [risky(each, *dialog) for each in keys] == [True, True, False, False]


@pytest.mark.slow
def test_the_real_payment_sheets_ask_and_their_cancel_does_not(shared):
    def verdicts(name, *labels):
        path = shared / f"screens/ios/{name}.webp"
        listing = screen_parser().see(decode(path.read_bytes(), name)).listing
        found = [e for label in labels for e in listing.find_all(label)]
        return [bool(Judge(listing).press(e.bbox.centre)) for e in found], Judge(listing)

    asked, judge = verdicts("apple_pay_sheet", "Pay with Passcode")
    assert (asked, judge.press(ScreenPoint(0.92, 0.576))) == ([True], None)  # its Cancel is a cross
    assert verdicts("storekit_purchase_sheet", "Subscribe", "Cancel")[0] == [True, False]


@pytest.mark.parametrize(
    "rows", [[row("Amount 4999", 0.3)], [row("Amount", 0.3), row("4999", 0.33)]]
)
def test_a_sum_with_no_currency_counts_beside_a_fee_that_has_one(rows):
    screen = screen_of([*rows, row("Fee $1.00", 0.5), row("Pay", 0.8)])
    assert Judge(screen).press(screen.find("Pay").bbox.centre).amounts == ("$1.00", "4999")


@pytest.mark.parametrize("rows", [[row("Paid?", 0.3)], [row("Paid:", 0.3), row("No", 0.325)]])
def test_a_question_or_a_caption_bears_out_no_check(rows):
    assert not screen_of(rows).labelled("Paid")
