"""Tap labels in other scripts by name, through the twin's camera, with that language installed.

Each case is one language on a rig of its own. The labels are model-written.
"""

import random

from benchmarks.kits import UNASKED
from benchmarks.languages import seen
from benchmarks.sweep import sweep
from harness.lettering import drawn
from harness.rigs import twin_rig
from physiclaw import PhysiclawError

# ruff: noqa: E501
LABELS = {
    "ru": "Главная|Каталог|Мой профиль|Сообщения|Безопасность|Тёмная тема|Язык и регион|Поддержка|Карта|Чаты|О приложении|Новый контакт|Календарь|Звук и вибрация|Далее|Погода|Такси|Музыка|Пароль|Экран блокировки",
    "ko": "홈|마이페이지|알림 설정|개인정보 보호|화면 밝기|친구 추가|채팅|공지사항|언어 및 지역|비밀번호|캘린더|날씨|음악|지도|배송지 관리|쿠폰함|다음|카메라|소리 및 진동|앱 정보",
    "el": "Προφίλ|Ασφάλεια|Σκούρο θέμα|Ημερολόγιο|Καιρός|Μουσική|Φωτογραφίες|Νέα επαφή|Ήχος και δόνηση|Κωδικός πρόσβασης|Σχετικά|Κατηγορίες|Συνομιλίες|Μπαταρία|Οθόνη|Υποστήριξη|Κουπόνια|Διευθύνσεις|Ρολόι|Κάμερα",
    "vi": "Trang chủ|Hồ sơ của tôi|Tin nhắn|Bảo mật|Chế độ tối|Ngôn ngữ và khu vực|Hỗ trợ|Bản đồ|Giới thiệu|Liên hệ mới|Lịch|Âm thanh và rung|Thời tiết|Nhạc|Mật khẩu|Màn hình khóa|Ưu đãi|Địa chỉ|Máy ảnh|Danh mục",
    "th": "หน้าแรก|โปรไฟล์|ข้อความ|ความปลอดภัย|โหมดมืด|ภาษาและภูมิภาค|แผนที่|เกี่ยวกับ|ปฏิทิน|เสียงและการสั่น|สภาพอากาศ|เพลง|รหัสผ่าน|หน้าจอล็อก|คูปอง|ที่อยู่|กล้อง|หมวดหมู่|แบตเตอรี่|เพื่อน",
    "ar": "الرئيسية|الملف الشخصي|الرسائل|الأمان|الوضع الداكن|اللغة والمنطقة|الدعم|الخريطة|حول التطبيق|جهة اتصال جديدة|التقويم|الصوت والاهتزاز|الطقس|الموسيقى|كلمة المرور|شاشة القفل|العروض|العناوين|الكاميرا|الفئات",
    "hi": "होम|मेरी प्रोफ़ाइल|संदेश|सुरक्षा|गहरे रंग की थीम|भाषा और क्षेत्र|नक्शा|नया संपर्क|कैलेंडर|आवाज़|मौसम|संगीत|पासवर्ड|लॉक स्क्रीन|ऑफ़र|पते|कैमरा|श्रेणियां|बैटरी|दोस्त",
}  # fmt: skip
_ROWS, _TOP, _PITCH = 10, 0.15, 0.07


def case(number, count=20):
    language = list(LABELS)[number % len(LABELS)]
    labels, results = random.Random(number).sample(LABELS[language].split("|"), count), {}
    with twin_rig(number, drawn([]), settings=UNASKED, languages=[language]) as wired:
        touches = wired.twin.ios.touches
        for first in range(0, count, _ROWS):
            ys = {each: _TOP + _PITCH * n for n, each in enumerate(labels[first : first + _ROWS])}
            rows = [[label, 0.25, y - 0.01, 0.8, y + 0.01] for label, y in ys.items()]
            seen(wired, drawn(rows, number + first))
            for label, y in ys.items():
                try:
                    wired.gate.call("tap", {"label": label})
                    is_hit = abs(touches[-1][1] - y) < _PITCH / 2
                    results[label] = "hit" if is_hit else "wrong"
                except PhysiclawError:
                    results[label] = "refused"
    return {"language": language, "results": results}


if __name__ == "__main__":
    rows = sweep("scripts", case, len(LABELS), __doc__)
    for language in LABELS:
        own = [
            each for row in rows if row["language"] == language for each in row["results"].items()
        ]
        missed = [f"{label} ({how})" for label, how in own if how != "hit"]
        print(f"Twin, {language}: {len(own) - len(missed)} of {len(own)}", *missed)
