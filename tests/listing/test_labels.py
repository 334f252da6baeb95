"""Which labels are the same, for a tap and for a check."""

import json

import pytest

from harness.listings import page, text
from physiclaw import PhysiclawError
from physiclaw.listing import Listing

DIFFERENT = """
Daniel|Daniela; Deleted|Delete; Delivered|Not Delivered; Green pea|Green tea; Mail|Mall; Mall|MAIL
Total -$16.50|Total $16.50; Total $16.50|Total -$16.50; Alexandria|Alexandra; Gabriella|Gabriela
Kari|Karl; fail|fall
modem|modern; modern|modem; Part II|Part 11; Galaxy S10|Galaxy 510; Gate 5|Gate S; 5|.5; 5|<5
Allow|Don't Allow; Available|No longer available; Sent|Not yet sent; Refundable|Non-refundable
Verified|Could not be verified; Saved|Failed to save; Mary|Mary-Jane; $10|$10.50; $10|HK$10
ann@x.com|jo.ann@x.com; ann@x.com|ann@x.com.cn; annlee@x.com|ann.lee@x.com; iCloud|iCloud+
Delete Account|Delete…; Connected|Connect…; Daniela|Daniel…; Pay to account 1234|Pay to account 12…
16.50|-$16.50; Transactions|Transaction; Notification|Notifications; Sam|Sam's; 100|100万
发送|已发送; 李娜|李娜娜; 支付|支付失败; 连接|无法连接; 已发货|未发货; Stock|Out of stock
"""
SAME = """
Payment|Payrnent; Internet|Intemet; Settings|5ettings; Google|G00gle; Accessibility|Accessibilty
Submit|Subm1t; Room 10|Room 1O; Don't Allow|Dont Allow; Back|< Back; Total: $5|Total $5
$5|$ 5; Google Authenticator|Google Authe…; Müller|Muller; Hello, Sam|Hello Sam; 1,000|1,000
Mr. Smith|Mr Smith; Sign in|SIGN IN; Email|Emai!; Open file|Open ﬁle; AI Chat|Al Chat
See you at six|See you at slx; Edit|Edlt
Downloads|Dovvnloads; 扫一扫|扫—扫; 输入密码|输人密码; Account|Accourit; 通讯录|通迅录
"""


def pairs(table):
    return [
        pair.strip().split("|") for line in table.split("\n") for pair in line.split(";") if pair
    ]


def verdicts(wanted, seen):
    listing = page(seen)
    return [
        bool(found)
        for found in (
            listing.find_all(wanted),
            listing.labelled(wanted),
            listing.showing(wanted, whole=True),
        )
    ]


def test_another_word_name_sign_or_number_is_never_the_same_label():
    assert [pair for pair in pairs(DIFFERENT) if any(verdicts(*pair))] == []


def test_what_ocr_could_have_done_is_forgiven():
    assert [pair for pair in pairs(SAME) if not all(verdicts(*pair))] == []


def test_the_shared_cases(shared):
    cases = map(json.loads, (shared / "cases/labels.jsonl").read_text("utf-8").splitlines())
    assert [c for c in cases if verdicts(c["want"], c["screen"]) != [c["match"]] * 3] == []


@pytest.mark.parametrize(
    ("words", "label"),
    [
        ("$16.50", "Total $16.50"),
        ("16.50", "Total: $16.50."),
        ("$5", "Tea - $5"),
        ("Delivered", "Delivered at 10:30"),
        ("order placed", "No problem, order placed"),
        ("Not Delivered", "Message Not Delivered"),
        ("支付成功", "订单支付成功"),
        ("12", "共12件"),
        ("Mail", "Open MaiI now"),
    ],
)
def test_whole_words_within_a_label_are_a_part_of_it_and_are_not_absent(words, label):
    assert page(label).containing(words)
    assert page(label).showing(words)
    assert not page(label).labelled(words)


def test_a_check_is_stricter_than_a_tap():
    for wanted in (
        "Your payment was not accepted",
        "Your payment went to the bank on the high street",
    ):
        assert verdicts(wanted, "Your payment w…") == [True, False, False]
    denied = Listing.of([text("Not", 0.5), text("Delivered", 0.523)])
    assert (denied.labelled("Delivered"), denied.showing("Delivered")) == ([], [])


def test_a_near_miss_is_named():
    with pytest.raises(PhysiclawError, match=r'labelled "Daniel"\. Nearest: 1 \[text\] "Daniela"'):
        page("Mum", "Daniela").find("Daniel")
