"""Its jobs.md."""

from __future__ import annotations

import re
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from physiclaw.client import DeviceKind
from physiclaw.control.contract import Contract
from physiclaw.errors import PhysiclawError
from physiclaw.files import read_record
from physiclaw.flows.reading import slug
from physiclaw.importing.importer import Importer, NotImportedError, bad_line
from physiclaw.settings import load_settings
from physiclaw.tasks.jobs import Job, Jobs, next_time, time_zone

_FIELD = re.compile(r"\s*[-*+]\s*\**([a-z][a-z ]+?)\**\s*[:：]\**(.*)", re.IGNORECASE)
_UNSET = ("", "-", "never", "(never)")
Fields = dict[str, tuple[int, str]]
"""Each with its line."""


class _Imported(BaseModel):
    """So that a job which has since run, or been removed, does not come again."""

    version: Literal[1] = 1
    jobs: list[str] = []


def _sections(text: str) -> list[tuple[str, Fields]]:
    found: list[tuple[str, Fields]] = []
    for number, line in enumerate(text.splitlines(), 1):
        if heading := re.fullmatch(r"\s*##(?!#)\s*(.*?)\s*", line):
            found.append((heading[1], {"": (number, "")}))
        elif found and (field := _FIELD.fullmatch(line)):
            found[-1][1][field[1].lower()] = number, field[2].strip().strip("`").strip()
        elif found and line.strip() and len(found[-1][1]) == 1:
            found[-1][1].setdefault("description", (number, line.strip()))
    return [(name, fields) for name, fields in found if set(fields) - {"", "description"}]


def _joined_by_or(cron: str) -> str:
    """Theirs runs on the day of the month or on the weekday. Ours does so unless one starts *."""
    match cron.split():
        case [minute, hour, day, month, weekday] if not {day, weekday} & {"*", "?"}:
            days = day.replace("*", "1-31"), month, weekday.replace("*", "0-6")
            return " ".join([minute, hour, *days])
    return cron


def _job(name: str, fields: Fields, device: DeviceKind) -> Job:
    def value(key: str, *choices: str) -> str:
        if key not in fields:
            raise bad_line(fields[""][0], f"it has no {key}")
        number, text = fields[key]
        if choices and text.lower() not in choices:
            raise bad_line(number, f"its {key} is none of {', '.join(choices)}")
        return text.lower() if choices else text

    if name == "wait-check-auto":
        raise NotImportedError("replies are looked for without a job")
    repeats = value("type", "periodic", "one-time") == "periodic"
    status = value("status", "pend", "fired", "done", "fail", "cancel")
    if status == "cancel" or (status != "pend" and not repeats):
        raise NotImportedError("it was cancelled" if status == "cancel" else "it has run")
    zone = time_zone(load_settings().jobs.timezone)
    now, key = datetime.now(zone), "schedule" if repeats else "next fire time"
    text = _joined_by_or(value(key)) if repeats else value(key)
    try:
        due = next_time(text, now) if repeats else datetime.fromisoformat(text.upper())
    except (ValueError, PhysiclawError) as error:
        raise bad_line(fields[key][0], getattr(error, "reason", "that is no time")) from None
    if (due := due if due.tzinfo else due.replace(tzinfo=zone)) <= now:
        raise NotImportedError(f"its time, {due:%Y-%m-%d %H:%M}, has passed")
    context = fields.get("context", (0, ""))[1]
    goal = value("description") + ("" if context.lower() in _UNSET else f". {context}")
    return Job(
        name=name, device=device, contract=Contract(goal=goal[:4000]),
        cron=text if repeats else "", zone=zone.key, due=due,
    )  # fmt: skip


def bring(importer: Importer, device: DeviceKind) -> None:
    ours, record = Jobs(importer.home), importer.home / "imported.json"
    before = read_record(record, _Imported, "import", "Delete the file.") or _Imported()
    for path in importer.find("jobs/jobs.md"):
        sections = []
        with importer.trying(importer.name(path)):
            sections = _sections(importer.read(path))
        firsts = {slug(name): name for name, _ in reversed(sections)}
        for name, fields in sections:
            with importer.trying(what := f"{importer.name(path)}: {name}"):
                # Our names are shorter than theirs, so a later one may need a number.
                is_first = firsts[slug(name)] == name
                if name in before.jobs or (is_first and slug(name) in before.jobs):
                    importer.present.append(what)
                    continue
                job = _job(slug(name), fields, device)
                if is_first and any(each.name == job.name for each in ours.all()):
                    raise NotImportedError("there is a job of that name already, which is kept")
                if not importer.dry_run:
                    ours.add(job)
                before.jobs.append(name)
                importer.write(record.name, before.model_dump_json())
                importer.came.append(f"{importer.name(path)} -> job {job}, on the {device}")
