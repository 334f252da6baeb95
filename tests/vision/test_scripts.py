"""Languages that are read with a model of their own."""

import json

import pytest

from benchmarks import forms, scripts
from harness.commands import refusal, run
from harness.lettering import drawn
from harness.listings import labels, row
from harness.resources import language_pack
from harness.rigs import screen_parser
from physiclaw.errors import PhysiclawError
from physiclaw.listing.names import UNREADABLE
from physiclaw.vision import language_packs
from physiclaw.vision.pictures import encode

_ENGLISH = ["Copy", "Top", "Pay $12.50", "确认支付"]


def menu(words):
    return drawn([row(each, 0.2 + n / 16, 0.05) for n, each in enumerate(words)])


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("ru", ["Да", "Войти через Google"]),
        ("ko", ["설정", "보낼 금액"]),
        ("el", ["Ρυθμίσεις", "Οι παραγγελίες μου"]),
        ("vi", ["Tiếng Việt", "Mật khẩu"]),
        ("th", ["ยกเลิก", "สถานะคำสั่งซื้อ"]),
        ("ar", ["الإعدادات", "أضف إلى السلة"]),
        ("hi", ["वापस", "साइन आउट करें"]),
    ],
    ids=["ru", "ko", "el", "vi", "th", "ar", "hi"],
)
def test_a_language_is_read_in_order_and_spoils_neither_english_nor_chinese(code, words):
    listing = screen_parser(code).see(menu(words + _ENGLISH)).listing
    assert labels(listing) == ["9:41", *words, *_ENGLISH]


def test_without_its_model_a_script_is_unreadable_and_the_note_names_the_command():
    listing = screen_parser().see(menu(["Ρυθμίσεις", "Λογαριασμός", "Help"])).listing
    assert (labels(listing), len(listing.named(UNREADABLE))) == (["9:41", "Help"], 2)
    assert "physiclaw models install --language" in str(listing)


def test_a_language_that_is_installed_is_used_unless_the_setting_leaves_it_out(tmp_path):
    (picture := tmp_path / "a.png").write_bytes(encode(menu(["Настройки"])))

    def parsed(**more):
        done = run("parse", "--json", picture, PHYSICLAW_MODELS=tmp_path, **more)
        return [e["label"] for e in json.loads(done.stdout)["elements"]]

    copy = language_pack("ru")
    run("models", "install", "--language", "RU", "--from", copy, PHYSICLAW_MODELS=tmp_path)
    assert "Настройки" in parsed()
    assert "Настройки" not in parsed(PHYSICLAW_VISION__LANGUAGES="")


def test_an_unknown_language_a_wrong_file_and_a_missing_model_are_named(tmp_path):
    done = run("models", "install", "--language", "xx", PHYSICLAW_MODELS=tmp_path)
    assert "no model for the language 'xx'" in refusal(done)[1]
    with pytest.raises(PhysiclawError, match="SHA-256"):
        language_packs.install(tmp_path, "ko", language_pack("ru"))
    with pytest.raises(PhysiclawError, match="has ko, which is not installed"):
        language_packs.installed(tmp_path, ["ko"])


@pytest.mark.slow
def test_russian_labels_are_tapped_by_name_through_the_camera():
    assert set(scripts.case(0, count=3)["results"].values()) == {"hit"}


@pytest.mark.slow
def test_an_underlined_link_is_tapped_inside_its_sentence(shared):
    names = [each["name"] for each in forms.FORMS["cases"]]
    assert forms.case(names.index("mid-link"))["passed"]
