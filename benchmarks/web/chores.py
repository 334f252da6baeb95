"""Twenty errands in three apps made of Framework7, Ionic and WeUI. The seed picks their details.

An errand is done if the app's whole state is then as it should be, so a stray change fails it.
"""

import copy
import json
import random
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.web.framework7 import HEAD
from benchmarks.web.site import site

_GOODS = """Almonds Apples Bananas Basil Bread Broccoli Butter Carrots Cheese Coffee Eggs Flour
    Garlic Grapes Honey Leeks Lemons Milk Oats Olives Onions Pasta Pears Rice Salmon Spinach Tea
    Yoghurt"""
_PLACES = """Athens Bergen Bilbao Cork Dublin Geneva Ghent Graz Krakow Leeds Lisbon Lyon Malmo
    Naples Oslo Porto Prague Riga Seville Split Turin Utrecht Vienna Zurich"""
_DEPARTMENTS = """内科 外科 儿科 眼科 口腔科 皮肤科 骨科 中医科 妇科 产科 耳鼻喉科 心内科 消化科
    呼吸科 神经科 康复科 营养科 体检中心 放射科 急诊科"""
GOODS, PLACES, DEPARTMENTS = _GOODS.split(), _PLACES.split(), _DEPARTMENTS.split()
STATES = {
    "grocer": {
        "goods": GOODS,
        "basket": {"Bread": 1, "Eggs": 2, "Milk": 1, "Rice": 3},
        "orders": [],
        "slot": "Monday 9:00",
        "address": {"Street": "4 Mill Lane", "Town": "Bath", "Postcode": "BA1 2QP"},
        "settings": {"Substitutes": True, "Paper bags": False, "Receipts": True, "Offers": False},
    },
    "planner": {
        "tasks": {
            name: {"list": kind, "done": False}
            for name, kind in (
                ("Water plants", "Garden"), ("Book train", "Travel"), ("Send report", "Work"),
                ("Wash towels", "Home"), ("Renew passport", "Travel"),
            )
        },
        "order": ["Health", "Family", "Study", "Savings", "Music"],
        "places": PLACES,
        "visits": {},
        "alarm": ["07", "30", False],
        "sound": [30, "Bells"],
    },
    "clinic": {
        "departments": DEPARTMENTS,
        "bookings": {"眼科": "上午", "骨科": "下午", "儿科": "晚上"},
        "patients": [],
        "reminders": {"就诊提醒": True, "报告通知": False, "健康资讯": True},
    },
}  # fmt: skip


# Each step changes `state` as it should end up, and returns that in words.
def add(state, pick):
    name, count = (
        pick.choice([g for g in GOODS[12:] if g not in state["basket"]]),
        pick.randint(2, 4),
    )
    state["basket"][name] = count
    return f"put {count} of {name} in the basket"


def remove(state, pick):
    del state["basket"][
        name := pick.choice([n for n in ("Bread", "Eggs", "Milk", "Rice") if n in state["basket"]])
    ]
    return f"take {name} out of the basket"


def order(state, pick):
    state["orders"].append(
        [code := f"SAVE{pick.randint(11, 89)}", way := pick.choice(["Cash", "Gift balance"])]
    )
    return f"place the order with the voucher {code}, paying by {way}"


def slot(state, pick):
    state["slot"] = f"{pick.choice(['Thursday', 'Friday', 'Sunday'])} {pick.randint(13, 20)}:00"
    return f"set the delivery to {state['slot']}"


def address(state, pick):
    street, town = f"{pick.randint(10, 99)} Park Road", pick.choice(["Exeter", "York", "Derby"])
    state["address"] |= {"Street": street, "Town": town}
    return f"change the address to {street} in {town}, keeping the postcode"


def settings(state, pick):
    wanted = {name: pick.random() < 0.5 for name in pick.sample(sorted(state["settings"]), 3)}
    state["settings"] |= wanted
    return "see that " + ", ".join(f"{n} is {'on' if on else 'off'}" for n, on in wanted.items())


def create(state, pick):
    name = pick.choice(["Buy stamps", "Mend the gate", "Call the vet", "Pack 2 bags"])
    state["tasks"][name] = {
        "list": (kind := pick.choice(["Work", "Garden", "Travel"])),
        "done": False,
    }
    return f'create the task "{name}" in the list {kind}'


def tick(state, pick):
    for name in (names := pick.sample(sorted(state["tasks"]), 2)):
        state["tasks"][name]["done"] = True
    return "mark {} and {} as done".format(*(f'"{name}"' for name in names))


def drop(state, pick):
    name = pick.choice([name for name, task in state["tasks"].items() if not task["done"]][:4])
    del state["tasks"][name]
    return f'delete the task "{name}"'


def reorder(state, pick):
    state["order"].insert(0, name := state["order"].pop(pick.randint(2, 4)))
    return f"move {name} to the top of the priorities"


def visit(state, pick):
    place, season = pick.choice(PLACES[14:]), pick.choice(["Summer", "Autumn", "Winter"])
    state["visits"][place] = [True, season]
    return f"plan a visit to {place} in {season}, as a favourite"


def alarm(state, pick):
    state["alarm"] = [f"{pick.randint(11, 22)}", f"{pick.choice([0, 5, 10, 45, 55]):02}", True]
    return "set the alarm to {}:{} with Snooze on".format(*state["alarm"])


def sound(state, pick):
    state["sound"] = [pick.choice([60, 70, 80]), pick.choice(["Harp", "Piano", "Rain"])]
    return "save the sound as {1} at a volume of {0}%".format(*state["sound"])


def book(state, pick):
    name, when = pick.choice(DEPARTMENTS[14:]), pick.choice(["下午", "晚上"])
    state["bookings"][name] = when
    return f"预约{when}的{name}"


def cancel(state, pick):
    del state["bookings"][name := pick.choice(["眼科", "骨科", "儿科"])]
    return f"删除{name}的预约"


def patient(state, pick):
    row = [
        pick.choice(["测试甲", "测试乙"]),
        f"1380000{pick.randint(1000, 9999)}",
        pick.choice(["父母", "子女"]),
    ]
    state["patients"].append(row)
    return "添加就诊人：姓名{}，手机号{}，关系是{}".format(*row)


def reminders(state, pick):
    state["reminders"] |= {"报告通知": True, (name := pick.choice(["就诊提醒", "健康资讯"])): False}
    return f"打开报告通知，关闭{name}"


ERRANDS = {
    f"{app}-{'-'.join(step.__name__ for step in steps)}": (app, steps)
    for app, errands in {
        "grocer": [
            [add], [remove, remove], [order], [slot], [address], [settings, remove], [add, order],
            [slot, settings],
        ],
        "planner": [
            [create], [tick, drop], [reorder, tick], [visit], [alarm], [sound, reorder],
            [create, drop], [visit, sound],
        ],
        "clinic": [[book], [cancel, reminders], [patient], [book, cancel]],
    }.items()
    for steps in errands
}  # fmt: skip


class Chores:
    def __init__(self, twin, url):
        self._twin, self._url, self._running, self._wanted = twin, url, None, None

    def start(self, task, seed):
        (app, steps), pick = ERRANDS[task], random.Random(f"{task} {seed}")
        self._wanted = copy.deepcopy(STATES[app])
        goal = "In the app that is open, " + "; then ".join(s(self._wanted, pick) for s in steps)
        self._twin.open(f"{self._url}/{app}")
        time.sleep(1.5)  # for the components to load
        self._running = {"task": task, "seed": seed, "goal": goal + "."}
        return self._running

    def end(self, summary=""):
        state = self._twin.browser.evaluate("state")
        wrong = {key: value for key, value in state.items() if value != self._wanted[key]}
        return self._running | {"done": True, "success": not wrong, "why": wrong or ""}


KITS = ("framework7", "framework7-icons", "ionic", "weui", "inter")


def source(app):
    page = (Path(__file__).parent / "apps" / f"{app}.html").read_text("utf-8")
    return f"{HEAD}<script>window.state = {json.dumps(STATES[app])}</script>{page}"


@contextmanager
def chores(twin):
    with site({app: source(app) for app in STATES}, KITS) as url:
        yield Chores(twin, url)
