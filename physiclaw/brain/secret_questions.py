"""Which questions ask for a secret, whatever the model that asks them says."""

from __future__ import annotations

import re

from physiclaw.brain.words import whole_words
from physiclaw.listing.labels import tidy

_WORDS = (
    r"pins?(?! (?:this|that|the|it|a|them)\b)|pin-?\w*code"
    r"|pass[ -]?(?:code|word|phrase|key)s?|cv[vc]2?|t?otps?|2fa|mfa|(?-i:TAN)"
    r"|(?<!zip )(?<!post )(?<!postal )(?<!area )(?<!promo )(?<!qr )(?<!dress )"
    r"(?<!discount )(?<!coupon )codes?"
    r"|(?:security|secret|recovery|verification|one-time|api) (?:answer|key|number|phrase|word)s?"
    r"|(?:\d+|four|five|six|eight)[ -]digits?|\w*(?:passwort|kennwort|geheimzahl)|\w{5,}code"
    r"|mot de passe|contraseña|clave|c[oó]digo|senha|palavra-passe|codice|wachtwoord|hasło|kod\w?"
    r"|kodów|pinów|şifre\w*|lösenord\w*|kata sandi|kode|mật khẩu|mã (?:pin|xác)"
    r"|парол\w+|пин|код\w{0,2}"
)
# These scripts put no space round a word, or join others to it.
_PARTS = (
    "密码|密碼|验证码|驗證碼|校验码|动态码|安全码|口令|パスワード|パスコード|暗証番号|コード"
    "|비밀번호|암호|인증 ?번호|코드|รหัส|كلمة (?:المرور|السر)|رمز|पासवर्ड|पिन|कोड"
)
_SECRET = whole_words(f"{_WORDS}|{_PARTS}")


def asks_for_secret(question: str) -> bool:
    return bool(_SECRET.search(tidy(question)))


def may_be_secret(answer: str) -> bool:
    """One word, or words with a number of three digits or more or with a secret's name."""
    is_one_word = answer.isascii() and len(answer.split()) == 1
    return is_one_word or bool(re.search(r"\d(?:[ -]?\d){2}", answer)) or asks_for_secret(answer)
