"""Dates and times as people write them, and the late policy. An ambiguous date is refused.

Every ValueError here has a message for the person who typed the text.
"""

from __future__ import annotations

import contextlib
import math
import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone, tzinfo

from grader.core.text import clip, number, plural

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CLOCK = re.compile(
    r"(?:(?<=\d)t|[ ,]+(?:at )?)(?P<hour>\d{1,2})(?=:\d\d| ?[ap]\.?m\b)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?)? ?(?:(?P<half>[ap])\.?m\b\.?)?"
    r" ?(?P<zone>.*)$"
)
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-])(\d{1,2})(?::?([0-5]\d))?")
# AoE is "anywhere on Earth".
_FIXED_ZONES = {"z": 0, "utc": 0, "gmt": 0, "aoe": -12}
_DAY = timedelta(days=1)
_END_OF_DAY = time(23, 59)
_EXAMPLE = "write it like 2026-03-02 23:59"


def zone_named(name: str) -> tzinfo:
    # Imported late: most assignments have no due date, and a self-check should start quickly.
    from zoneinfo import ZoneInfo, available_timezones

    if fixed := _fixed_zone(name.strip().lower()):
        return fixed
    # EST is in the database too, as a zone with no summer time, which nobody means by it.
    if "/" in name:
        with contextlib.suppress(KeyError, ValueError, OSError):
            return ZoneInfo(name)
        for known in available_timezones():
            if known.lower() == name.strip().lower().replace(" ", "_"):
                return ZoneInfo(known)
    raise ValueError('use the name of a time zone, such as "America/New_York" or "UTC"')


def parse_moment(text: str, zone: tzinfo | None) -> datetime:
    """The result has a fixed offset. A date alone means 23:59. The default zone is `zone`."""
    try:
        local, suffix = _parse_local(text)
        if fixed := _fixed_zone(suffix):
            return local.replace(tzinfo=fixed)
        if zone is None:
            raise ValueError(
                'has no time zone; add `timezone = "America/New_York"`, or your own, to [late]'
            )
        return _in_zone(local, zone, suffix)
    except ValueError as error:
        raise ValueError(f"`{clip(text, 60)}` {error}") from None


def parse_recorded(text: str, zone: tzinfo) -> datetime:
    """A time from a download. If the clocks changed then, take the earlier of its two readings."""
    local, suffix = _parse_local(text)
    own = _fixed_zone(suffix) or zone
    return min(local.replace(tzinfo=own, fold=fold).astimezone(timezone.utc) for fold in (0, 1))


def parse_duration(text: str) -> tuple[float, float] | None:
    """(days, hours) for text such as `2 days` or `+36h`. They differ when the clocks change."""
    found = re.fullmatch(
        r"\+? ?(\d{1,4}(?:[.,]\d{1,2})?) ?(w|weeks?|d|days?|h|hrs?|hours?|mins?|minutes?)",
        _tidy(text),
    )
    if not found:
        return None
    count, unit = float(found[1].replace(",", ".")), found[2][0]
    return count * {"w": 7, "d": 1}.get(unit, 0), count * {"h": 1, "m": 1 / 60}.get(unit, 0)


def moment_text(moment: datetime, zone: tzinfo) -> str:
    local = moment.astimezone(zone)
    return f"{local.day} {_MONTHS[local.month - 1].title()} {local:%Y, %H:%M %Z}"


def duration_text(duration: timedelta) -> str:
    hours, minutes = divmod(int(duration.total_seconds()) // 60, 60)
    parts = zip((*divmod(hours, 24), minutes), ("day", "hour", "minute"), strict=True)
    return " ".join(plural(count, unit) for count, unit in parts if count) or "under a minute"


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().replace("\u2212", "-").split())


def _fixed_zone(text: str) -> tzinfo | None:
    if text in _FIXED_ZONES:
        return timezone(timedelta(hours=_FIXED_ZONES[text]))
    if (found := _OFFSET.fullmatch(text)) and int(found[2]) < 24:
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    return None


def _in_zone(local: datetime, zone: tzinfo, abbreviation: str) -> datetime:
    readings = [local.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    if readings[0].astimezone(timezone.utc).astimezone(zone).replace(tzinfo=None) != local:
        raise ValueError(f"never happens in {zone}, as the clocks go forward; choose another time")
    offsets = {
        reading.utcoffset() or timedelta()
        for reading in readings
        if abbreviation in ("", str(reading.tzname()).lower())
    }
    if not offsets:
        raise ValueError(f"does not end in the time zone of {zone} on that day; {_EXAMPLE}")
    if len(offsets) > 1:
        raise ValueError(
            f"happens twice in {zone}, as the clocks go back; "
            f"add {readings[0]:%z} for the first or {readings[1]:%z} for the second"
        )
    return local.replace(tzinfo=timezone(offsets.pop()))


def _parse_local(text: str) -> tuple[datetime, str]:
    """The date and time as written, and whatever follows them."""
    text = _tidy(text).lstrip("'")
    clock = _CLOCK.search(text)
    if not clock:
        return datetime.combine(_parse_date(text), _END_OF_DAY), ""
    day = _parse_date(text[: clock.start()])
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if (hour, minute, second, clock["half"]) == (24, 0, 0, None):
        return datetime.combine(day + timedelta(days=1), time()), clock["zone"]
    if clock["half"] and 1 <= hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    elif clock["half"] or hour > 23:
        raise ValueError(f"has no such hour; {_EXAMPLE}")
    if max(minute, second) > 59:
        raise ValueError(f"has no such time of day; {_EXAMPLE}")
    return datetime.combine(day, time(hour, minute, second)), clock["zone"]


def _parse_date(text: str) -> date:
    words = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b|\bof\b", "", text))
    weekday = _named(words[0], _WEEKDAYS) if words else None
    if weekday is not None:
        words = words[1:]
    readings = set()
    for year, month, day in _readings(words, dotted="." in text):
        with contextlib.suppress(ValueError):
            readings.add(date(year + 2000 if year < 100 else year, month, day))
    days = sorted(day for day in readings if 1990 < day.year < 2200)
    if not days:
        raise ValueError(f"is not a date with a year, month and day; {_EXAMPLE}")
    if len(days) > 1:
        raise ValueError(f"can be read in two ways; write {days[0]} or {days[1]}")
    if weekday not in (None, days[0].isoweekday()):
        raise ValueError(f"is a {_WEEKDAYS[days[0].weekday()].title()}; correct the day or date")
    return days[0]


def _readings(words: list[str], *, dotted: bool) -> list[tuple[int, int, int]]:
    """Each (year, month, day) that the words might mean."""
    if len(words) == 1 and re.fullmatch(r"\d{8}", words[0]):
        words = [words[0][:4], words[0][4:6], words[0][6:]]
    numbers = [int(word) for word in words if word.isdecimal() and len(word) <= 4]
    months = [month for word in words if (month := _named(word, _MONTHS))]
    if len(words) != 3 or len(numbers) + len(months) != 3 or len(months) > 1:
        return []
    if months:
        day, year = reversed(numbers) if numbers[0] > 31 else numbers
        return [(year, months[0], day)]
    first, second, third = numbers
    if first > 31:
        return [(first, second, third)]
    if dotted:  # Wherever dates are written with dots, the day comes first.
        return [(third, second, first)]
    return [(third, second, first), (third, first, second)]


def _named(word: str, names: tuple[str, ...]) -> int | None:
    """The position, from 1, of the name that the word spells or abbreviates."""
    matches = (n for n, name in enumerate(names, 1) if len(word) > 2 and name.startswith(word))
    return next(matches, None)


@dataclass(frozen=True)
class LatePolicy:
    """The `[late]` table of assignment.toml. `due` is ISO 8601 with an offset. Percentages are
    of the assignment's points."""

    due: str
    timezone: str = ""
    grace_minutes: float = 0
    penalty_percent_per_day: float = 0
    max_penalty_percent: float = 100

    @property
    def deadline(self) -> datetime:
        return datetime.fromisoformat(self.due)

    @property
    def zone(self) -> tzinfo:
        """With no zone named, the due date's own offset."""
        if not self.timezone and self.deadline.tzinfo:
            return self.deadline.tzinfo
        return zone_named(self.timezone)

    @property
    def charges(self) -> bool:
        return self.penalty_percent(1) > 0

    def days_late(self, submitted: datetime, deadline: datetime) -> int:
        """Each 24 hours begun after the grace period. Work at 23:59:40 meets a 23:59 deadline."""
        over = submitted - deadline.replace(second=59) - timedelta(minutes=self.grace_minutes)
        return max(0, math.ceil(over / _DAY))

    def penalty_percent(self, days: int) -> float:
        return round(min(days * self.penalty_percent_per_day, self.max_penalty_percent), 6)

    def rule(self) -> str:
        """The policy in words, for the handout."""
        rule = f"The work is due on {moment_text(self.deadline, self.zone)}"
        if self.grace_minutes:
            rule += f", with {number(self.grace_minutes)} minutes of grace"
        if self.penalty_percent_per_day:
            rule += (
                ". Each day or part of a day after that costs "
                f"{number(self.penalty_percent_per_day)}% of the assignment's points"
            )
            if self.max_penalty_percent < 100:
                rule += f", up to {number(self.max_penalty_percent)}%"
        return f"{rule}."
