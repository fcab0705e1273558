import sys
from typing import Annotated

import typer

from grader.cli import INTERRUPTED
from grader.cli.arguments import ResultsFolder
from grader.cli.executors import AllowUnconfined, Jobs, Scheduler, executor, refuse_both
from grader.core.files import write_atomically
from grader.core.progress import progress
from grader.core.text import listing_of_first, plural, printable
from grader.course.store.folder import OutputFolder
from grader.tournament.bonus import bonus_file, bonuses, parse_prizes
from grader.tournament.ratings import Rating, require_choix
from grader.tournament.reports import STAFF_PAGE, STUDENTS_PAGE, Reports
from grader.tournament.running import Tournament

_MOST_LISTED = 10


def command(
    results: ResultsFolder,
    task: Annotated[
        str | None, typer.Option(metavar="NAME", help="The agent task, if there are several.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(min=2, metavar="N", help="The games for each agent; by default, 40 or more."),
    ] = None,
    bonus: Annotated[
        str | None,
        typer.Option(
            metavar="POINTS",
            help="Write an adjustments file with these points for the first places, as in 5,3,1.",
        ),
    ] = None,
    leave_out: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="A student who takes no part; may be repeated."),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    allow_unconfined: AllowUnconfined = False,
) -> None:
    """Play a graded class's agents against each other, and rank them. No grade changes."""
    refuse_both(scheduler, jobs)
    require_choix()
    prizes = parse_prizes(bonus) if bonus is not None else []
    with progress("Reading the agents"):
        tournament = Tournament(OutputFolder(results), task, games, leave_out or ())
    try:
        with (
            executor(scheduler, jobs, allow_unconfined) as execute,
            progress("Playing", tournament.schedule.meetings) as advance,
        ):
            standings = tournament.play(execute, advance).standings()
    except KeyboardInterrupt:
        print(
            "Interrupted. The games so far are saved, and the same command goes on.",
            file=sys.stderr,
        )
        raise typer.Exit(INTERRUPTED) from None
    reports = Reports(tournament, standings)
    with progress("Writing the replays", len(tournament.results.games)) as advance:
        reports.write(advance)

    lines = [_summary(tournament), *map(_line, standings[:_MOST_LISTED])]
    if left_out := [f"{agent} ({reason})" for agent, reason in tournament.left_out.items()]:
        lines.append(f"Left out: {listing_of_first(left_out, _MOST_LISTED)}.")
    lines.append(f"Open {reports.path / STAFF_PAGE}. Students can have {STUDENTS_PAGE}.")
    if prizes:
        points, path = bonuses(standings, prizes), reports.path / "bonus.csv"
        content = bonus_file(tournament.folder, tournament.settings, points)
        write_atomically(path, content, durable=True, private=True)
        lines.append(
            f"{path} has a bonus for {plural(len(points), 'student')}, beside the class's other "
            "adjustments. To apply it, give it to `grader grade` as --adjustments."
        )
    print(printable("\n".join(lines)))


def _summary(tournament: Tournament) -> str:
    games = plural(2 * tournament.schedule.meetings, "game")
    earlier = (
        f", {2 * tournament.replayed} of them in an earlier run" if tournament.replayed else ""
    )
    return f"{plural(len(tournament.entrants), 'agent')} played {games}{earlier}."


def _line(each: Rating) -> str:
    return f"{each.rank:>4}  {each.rating:5.0f} ± {each.high - each.rating:<4.0f} {each.agent}"
