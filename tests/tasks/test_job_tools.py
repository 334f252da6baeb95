"""Only a task that names a time can add a job, and only one that asks to can end one."""

from datetime import datetime
from types import SimpleNamespace

import pytest

from harness.household import LONDON
from physiclaw import PhysiclawError
from physiclaw.control.contract import Contract
from physiclaw.tasks.job_tools import JobTools
from physiclaw.tasks.jobs import Jobs

NAME_A_TIME = (
    "buy tea each day", "EVERY MONDAY buy tea", "tea at 8", "tea at 18:30", "tea 7PM", "tonight",
    "this afternoon", "at midnight", "on Fridays", "weekends", "in ten minutes", "twice-daily",
    "next week", "everyday", "买茶tomorrow吧", "每天买茶", "八点买茶", "8点半", "一点钟", "十一点",
    "下午一点", "周五买茶", "下周", "两周后", "3月9号", "明天买茶", "半小时后",
)  # fmt: skip
NAME_NONE = (
    "buy peaches", "Buy PEACHES", "tell everyone", "delete everything", "find a teacher",
    "play Knight Rider", "buy an hourglass", "open Nextdoor", "2 amps", "that 8 ball",
    "点一杯奶茶", "点击设置", "快点", "便宜一点", "播放周杰伦", "周围的餐厅", "小时候的照片",
)  # fmt: skip
ASK_TO_END = (
    "cancel it", "STOP the tea", "I want it cancelled", "Remove that", "change it to 9",
    "no more tea", "tea instead", "帮我cancel吧", "取消提醒", "删掉", "停止", "停", "改成九点",
    "不要再买了",
)  # fmt: skip
DO_NOT = (
    "exchange rate", "EXCHANGE RATE", "open Dropbox", "AirDrop it", "start the stopwatch",
    "a non-stop flight", "movement", "the drop-down", "找停车场", "改革开放", "要不要带伞",
)  # fmt: skip


def use(folder, goal, tool, /, **arguments):
    tools = JobTools(Jobs(folder), "twin", lambda: datetime.now(LONDON), id)
    task = SimpleNamespace(contract=Contract(goal=goal), has_acted=False)
    (ability,) = (each for each in tools.abilities(task) if each.spec.name == tool)
    try:
        return ability.use(arguments)
    except PhysiclawError as error:
        return error.reason


@pytest.mark.parametrize("goal", NAME_A_TIME + NAME_NONE)
def test_a_time_is_named_only_by_whole_words(tmp_path, goal):
    said = use(tmp_path, goal, "add_job", goal=goal, cron="@daily")
    assert said.startswith("Scheduled" if goal in NAME_A_TIME else "the task names no time")


@pytest.mark.parametrize("goal", ASK_TO_END + DO_NOT)
def test_a_job_is_ended_only_by_whole_words(tmp_path, goal):
    use(tmp_path, "tea daily", "add_job", goal="tea", cron="@daily")
    use(tmp_path, goal, "remove_job", name="tea")
    assert len(Jobs(tmp_path).all()) == (goal in DO_NOT)
