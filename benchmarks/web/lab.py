"""A test lab's suite for the three kit apps, with bugs to put in them and controls to rename.

A bug or a change is an edit of the app's source: what to replace, and with what.
"""

# The grocer's checkout gets a bill.
BILL = (
    'page("Checkout", list(input',
    'page("Checkout", list(each([["Goods", 18.5], ["Delivery", 3.25], ["Total", 18.5 + 3.25]], '
    '([words, sum]) => `<li class="item-content">${inner(words, "$" + sum.toFixed(2))}</li>`)) '
    "+ list(input",
)

FLOWS = {
    "grocer total": """
- tap: Basket
- tap: Checkout
- read: {right_of: Goods, as: goods}
- read: {right_of: Delivery, as: fee}
- read: {right_of: Total, as: total}
- expect: {that: "${total} == ${goods} + ${fee}"}""",
    "grocer rows": """
- tap: Basket
- expect: {regex: "^Quantity", count: 4}""",
    "grocer price": """
- tap: Shop
- expect: {label: $3.50, exact: true, right_of: Apples}""",
    "grocer switch": """
- tap: Settings
- tap: {switch: Paper bags, state: "on"}
- tap: {icon: back}
- tap: Settings
- expect: {switch: Paper bags, state: "on"}""",
    "grocer address": """
- tap: Address
- tap: Save
- expect: Address saved""",
    "grocer order": """
- tap: Basket
- tap: Checkout
- expect: {label: Place order, enabled: true}
- tap: Place order
- tap: OK
- expect: Your order has been placed""",
    "planner tick": """
- tap: Tasks
- tap: {switch: Book train, state: "on"}
- tap: {icon: back}
- tap: Tasks
- expect: {switch: Book train, state: "on"}""",
    "planner rows": """
- tap: Tasks
- expect: {label: Travel, count: 2}""",
    "planner search": """
- tap: Places
- type_text: {text: Ber, into: Search}
- expect_not: Athens
- expect: Bergen""",
    "planner order": """
- tap: Priorities
- drag: {start: {icon: any, right_of: Health}, end: {icon: any, right_of: Study}}
- expect: {label: Health, below: Family}""",
    "planner sound": """
- tap: Sound
- expect: {regex: "^30 ?%$"}
- expect: {label: Save, enabled: true}""",
    "clinic book": """
- tap: 预约挂号
- tap: 外科
- tap: 提交预约
- tap: 确定
- expect: 预约成功""",
    "clinic rows": """
- tap: 我的预约
- expect: {regex: 科$, count: 3}""",
    "clinic switch": """
- tap: 消息提醒
- tap: {switch: 报告通知, state: "on"}
- tap: 返回
- tap: 消息提醒
- expect: {switch: 报告通知, state: "on"}""",
    "clinic time": """
- tap: 我的预约
- tap: 骨科
- expect: {regex: "时间.?下午"}""",
}

# For each flow: the step that should fail, from 1, and the edit.
BUGS = {
    "grocer total": (6, "18.5 + 3.25]", "18.5 + 3.52]"),
    "grocer rows": (2, "Object.entries(state.basket)", "Object.entries(state.basket).slice(1)"),
    "grocer price": (2, "`$${2 + n % 7}.50`", "`$1${2 + n % 7}.50`"),
    "grocer switch": (5, "state.settings['${name}'] = checked", ""),
    "grocer address": (3, "back('Address saved')", "back('Address not saved')"),
    "grocer order": (3, 'button-large"', 'button-large disabled"'),
    "planner tick": (5, "state.tasks[target.dataset.name].done = target.checked", "0"),
    "planner rows": (2, "Object.entries(state.tasks)", "Object.entries(state.tasks).slice(0, 4)"),
    "planner search": (3, "placeRows(target.value)", 'placeRows("")'),
    "planner order": (3, "detail.complete()", "detail.complete(false)"),
    "planner sound": (3, 'button("Save", "state.sound', """button("Save", '" disabled a="' + "a"""),
    "clinic book": (5, 'done("预约成功")', 'done("预约未成功")'),
    "clinic rows": (2, "Object.entries(state.bookings)", "Object.entries(state.bookings).slice(1)"),
    "clinic switch": (5, "state.reminders.${name} = checked", ""),
    "clinic time": (3, "时间：${state.bookings[name]}", "时间：上午"),
}

_FILLER = "each([...Array(16).keys()], n => link('/shop/', `Aisle ${n + 1}`))"
_MORE = 'link("/more/", "More")))), route("/more/", () => page("More", '
_MORE += 'list(link("/settings/", "Settings")'
# The flow, the edit, and the labels by which a reader would now find the way.
CHANGES = [
    ("grocer rows", '"/basket/", "Basket")', '"/basket/", "My bag")', ["My bag"]),
    ("grocer total", '"/checkout/", "Checkout")', '"/checkout/", "Go to till")', ["Go to till"]),
    ("grocer address", 'button("Save", "for', 'button("Update", "for', ["Update"]),
    ("grocer address", 'link("/address/"', f'{_FILLER} + link("/address/"', ["Address"]),
    ("grocer switch", 'link("/settings/", "Settings")', _MORE, ["More", "Settings"]),
    ("planner rows", 'link("tasks", "Tasks")', 'link("tasks", "To do")', ["To do"]),
    ("planner search", 'link("places", "Places")', 'link("places", "Cities")', ["Cities"]),
    ("planner sound", 'link("sound", "Sound")', 'link("sound", "Tones")', ["Tones"]),
    ("clinic book", 'button("提交预约"', 'button("立即挂号"', ["立即挂号"]),
    ("clinic rows", 'link("我的预约"', 'link("预约记录"', ["预约记录"]),
]
