"""Sums of money, as the world writes them and as OCR reads them."""

from decimal import Decimal

import pytest

from benchmarks.approvals import screen_of
from physiclaw.listing import ScreenPoint
from physiclaw.listing.amounts import amounts_in, money
from physiclaw.policy.allowance import Allowance
from physiclaw.policy.danger import Danger
from physiclaw.policy.risk import Judge


@pytest.mark.parametrize(
    ("text", "amount", "sign"),
    [
        ("Итого 3 600 ₽", "3600", "RUB"),
        ("3\u00a0600\u00a0₽", "3600", "RUB"),
        ("1\u202f250,00 €", "1250", "€"),
        ("CHF 1’250.50", "1250.50", "CHF"),
        ("₹1,12,500", "112500", "INR"),
        ("5 000,00 zł", "5000", "PLN"),
        ("5 000,00 zt", "5000", "PLN"),
        ("Aylık 399,60 TL", "399.60", "TRY"),
        ("Rp18.750.000", "18750000", "IDR"),
        ("250.000₫/tháng", "250000", "VND"),
        ("1.122.000d", "1122000", "VND"),
        ("2,890円です", "2890", "JPY"),
        ("67,350원", "67350", "KRW"),
        ("1 289 kr", "1289", "KR"),
        ("12 890 Ft", "12890", "HUF"),
        ("R$ 6.250,00", "6250", "BRL"),
        ("$1, 250.00", "1250", "$"),
        ("44,90", "44.90", ""),
    ],
)
def test_an_amount_is_read_whole_with_its_currency(text, amount, sign):
    assert [money(each) for each in amounts_in(text)] == [(Decimal(amount), sign)]


@pytest.mark.parametrize("text", ["TOP 10", "1080P", "12.03.2024", "18:42", "5 km", "10,20,30"])
def test_other_numbers_are_no_amounts(text):
    assert amounts_in(text) == []


def covers(allowed, *rows):
    screen = screen_of([*rows, ["Pay", 0.45, 0.89, 0.55, 0.91]])
    return Allowance(allowed).spend(Judge(screen).press(ScreenPoint(0.5, 0.9)))


def price(text, top=0.3, left=0.8, right=0.95):
    return [text, left, top, right, top + 0.02]


@pytest.mark.parametrize(
    "rows",
    [
        [price("3 600 ₽")],
        [price("3 600 P")],
        [price("3", left=0.76, right=0.79), price("600 ₽")],
        [price("440 ₽"), price("4 040", top=0.4)],
        [price("$1.2k")],
        [price("Rp150rb")],
        [price("1万200円")],
        [price("$1O00")],
        [price("18,0000원")],
        [price("Rp600.00")],
        [price("$5"), price("5 €", top=0.4)],
    ],
    ids=lambda rows: " ".join(each[0] for each in rows),
)
def test_an_allowance_never_takes_an_amount_for_less_than_it_may_be(rows):
    assert covers("1000", price("600 ₽"))
    assert not covers("1000", *rows)


@pytest.mark.parametrize(
    ("allowed", "shown", "covered"),
    [
        ("50 PLN", "19,60 zł", True),
        ("50 TRY", "₺19,60", True),
        ("500 JPY", "300円", True),
        ("50 USD", "R$ 19,60", False),
        ("50 USD", "19.60", False),
        ("500 JPY", "¥300", False),
        ("50 SEK", "19 kr", False),
    ],
)
def test_an_allowance_is_for_one_currency(allowed, shown, covered):
    assert covers(allowed, price(shown)) == covered


def test_an_allowance_with_no_currency_keeps_that_of_its_first_purchase():
    allowance = Allowance("100")
    spent = [allowance.spend(Danger(("Pay",), (x,), only_buys=True)) for x in ("¥5", "£5", "¥5")]
    assert spent == [True, False, True]
