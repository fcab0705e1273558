"""The late policy: the `[late]` table of assignment.toml, as plain data."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from grader.core.text import number
from grader.core.times import moment_text, zone_named

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class LatePolicy:
    """`due` is ISO 8601 with an offset. Percentages are of the assignment's points."""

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
        return (not self.timezone and self.deadline.tzinfo) or zone_named(self.timezone)

    @property
    def charges(self) -> bool:
        return self.penalty_percent(1) > 0

    def days_late(self, submitted: datetime, deadline: datetime) -> int:
        """Each 24 hours begun after the grace period. Work at 23:59:40 meets a 23:59 deadline."""
        over = submitted - deadline.replace(second=59) - timedelta(minutes=self.grace_minutes)
        return max(0, -(-over // _DAY))

    def penalty_percent(self, days: int) -> float:
        return round(min(days * self.penalty_percent_per_day, self.max_penalty_percent), 6)

    def rule(self) -> str:
        """For the handout."""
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
