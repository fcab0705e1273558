"""What a tournament leaves in its folder: standings, a cross table and replays for staff, and a
copy of the standings under pseudonyms for students."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.core.dice import Dice
from grader.core.files import remove, write_atomically
from grader.core.tables import Dialect, csv_for_spreadsheets
from grader.core.text import number, printable, spreadsheet_text
from grader.domains.agents.pictures import replay_of
from grader.domains.agents.referee import Record, other
from grader.figures.model import Figure
from grader.figures.pictures import picture_html
from grader.pages.rendering import render_document
from grader.tournament.ratings import Rating
from grader.tournament.results import Game, Tally
from grader.tournament.running import Tournament
from grader.tournament.schedule import LARGEST_ROUND_ROBIN

FOLDER, STAFF_PAGE, STUDENTS_PAGE = "tournament", "index.html", "for-students.html"
_MOST_REPLAYS_ON_A_PAGE = 20
_COLOURS = "Amber Azure Coral Crimson Golden Indigo Ivory Jade Lilac Olive Ruby Silver Teal Violet"
_BIRDS = "Crane Dove Eagle Falcon Finch Heron Ibis Kestrel Lark Owl Puffin Raven Swift Tern Wren"


class Cell(NamedTuple):
    """One agent's games against another, whose `name` this is."""

    name: str
    tally: Tally
    link: str


class Row(NamedTuple):
    """`left`, `middle` and `right` place the interval on a scale from 0 to 100. `cells` are by the
    opponent's position in the standings."""

    name: str
    detail: str
    rating: Rating
    is_tied: bool
    tally: Tally
    left: float
    middle: float
    right: float
    cells: Mapping[int, Cell]


def pseudonyms(agents: Iterable[str], dice: Dice) -> dict[str, str]:
    """They follow from the secret seed, so they stay the same when the tournament is run again."""
    names: dict[str, str] = {}
    for agent in sorted(agents):
        own = dice.split(("pseudonym", agent))
        while agent not in names.values():
            name = f"{own.pick(_COLOURS.split())} {own.pick(_BIRDS.split())} {own.between(10, 999)}"
            names.setdefault(name, agent)
    return {agent: name for name, agent in names.items()}


class Reports:
    def __init__(self, tournament: Tournament, standings: Sequence[Rating]) -> None:
        self._tournament, self._standings = tournament, standings
        self._results, self.path = tournament.results, tournament.folder.path / FOLDER
        self._positions = {each.agent: position for position, each in enumerate(standings, 1)}
        self._students = {agent: each.student for agent, each in tournament.entrants.items()}
        self._names = {agent: each.name or agent for agent, each in self._students.items()}
        self._aliases = pseudonyms(self._names, tournament.dice)

    def write(self, advance: Callable[[], None]) -> None:
        """`advance` is called after each pairing's replays."""
        for folder in (self.path, self.path / "games"):
            folder.mkdir(mode=0o700, exist_ok=True)
        written = set()
        for agents, games in self._results.games.items():
            written.add(self._write(self._link(*agents), self._games_page(agents, games)))
            advance()
        for stale in set((self.path / "games").glob("*-*.html")) - written:
            remove(stale)
        self._write("standings.csv", self._standings_csv())
        self._write("cross-table.csv", csv_for_spreadsheets(self._cross_table()))
        aliases = (
            [agent, self._students[agent].name, name] for agent, name in self._aliases.items()
        )
        self._write("pseudonyms.csv", csv_for_spreadsheets([["id", "name", "pseudonym"], *aliases]))
        self._write(STUDENTS_PAGE, self._page(for_staff=False))
        self._write(STAFF_PAGE, self._page(for_staff=True))

    def _write(self, name: str, content: str | bytes) -> Path:
        write_atomically(self.path / name, content, private=True)
        return self.path / name

    def _link(self, agent: str, opponent: str) -> str:
        return "games/{}-{}.html".format(
            *sorted(map(self._positions.__getitem__, (agent, opponent)))
        )

    def _standings_csv(self) -> bytes:
        """A rating below 0 must stay a number, so only the id is guarded against formulas."""
        rows = [["id", "rank", "rating", "low", "high"]]
        for agent, rank, *figures in self._standings:
            cells = (number(round(figure, 1)) for figure in figures)
            rows.append([spreadsheet_text(printable(agent)), str(rank), *cells])
        style = Dialect(bom=True)
        return style.encode("".join(map(style.line, rows)))

    def _cross_table(self) -> Iterable[list[str]]:
        yield ["id", *self._positions]
        for agent in self._positions:
            tallies = (self._results.against.get((agent, each)) for each in self._positions)
            yield [agent, *(f"{number(t.points)} of {t.games}" if t else "" for t in tallies)]

    def _page(self, *, for_staff: bool) -> str:
        tournament = self._tournament
        return render_document(
            "tournament.html",
            "tournament.css",
            about=tournament.settings.about,
            task=tournament.kind.task.name,
            rows=self._rows(for_staff),
            games=sum(map(len, self._results.games.values())),
            is_all_pairs=tournament.schedule.is_all_pairs,
            has_cross_table=len(self._standings) <= LARGEST_ROUND_ROBIN,
            for_staff=for_staff,
            left_out=tournament.left_out if for_staff else {},
        )

    def _rows(self, for_staff: bool) -> list[Row]:
        names = self._names if for_staff else self._aliases
        cells: dict[str, dict[int, Cell]] = {agent: {} for agent in names}
        for (agent, opponent), tally in self._results.against.items():
            link, position = (
                self._link(agent, opponent) if for_staff else "",
                self._positions[opponent],
            )
            cells[agent][position] = Cell(names[opponent], tally, link)
        least = min(each.low for each in self._standings)
        scale = 100 / (max(each.high for each in self._standings) - least)
        sizes = Counter(each.rank for each in self._standings)
        rows = []
        for each in self._standings:
            agent = each.agent
            details = [agent] if agent != names[agent] else []
            detail = " · ".join([*details, self._aliases[agent]]) if for_staff else ""
            left, middle, right = (scale * (x - least) for x in (each.low, each.rating, each.high))
            tally = self._results.overall.get(agent, Tally())
            own_cells = dict(sorted(cells[agent].items()))
            is_tied = sizes[each.rank] > 1
            rows.append(
                Row(names[agent], detail, each, is_tied, tally, left, middle, right, own_cells)
            )
        return rows

    def _games_page(self, agents: tuple[str, str], games: Sequence[Game]) -> str:
        distinct = list({(game.players["MAX"], game.played): game for game in games}.values())
        shown = sorted(distinct, key=lambda game: not game.played.forfeit)[:_MOST_REPLAYS_ON_A_PAGE]
        first, second = sorted(agents, key=self._positions.__getitem__)
        return render_document(
            "games.html",
            "",
            about=self._tournament.settings.about,
            names=[self._names[first], self._names[second]],
            tally=self._results.against[first, second],
            replays=[self._replay(game) for game in shown],
        )

    def _replay(self, game: Game) -> tuple[str, str]:
        """A heading, and the figure's HTML."""
        names = {side: self._names[agent] for side, agent in game.players.items()}
        moves, winner, forfeit = game.played
        heading = f"{names[winner]} won as {winner}" if winner else "A draw"
        if forfeit:
            heading += ", by forfeit"
            forfeit = f"The code of {names[other(winner)]} {forfeit}."
        replay = replay_of(self._tournament.kind.game_rules, Record(moves, winner), names, forfeit)
        caption = f"{names['MAX']} played MAX, and {names['MIN']} MIN"
        return heading, picture_html(Figure(caption, [replay]).as_picture())
