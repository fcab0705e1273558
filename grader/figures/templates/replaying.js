"use strict";

// The list of moves is the only source: a page reads the same with this script off.
// Move 0 is the start of the game.
function enableReplaying(replay) {
  const moves = [...replay.querySelectorAll("li")];
  const rows = [...replay.querySelectorAll("tbody tr")];
  const cells = rows.map((row) => [...row.querySelectorAll("span")]);
  const buttons = [...replay.querySelectorAll("[data-go]")];
  const now = replay.querySelector(".now");
  const pieces = JSON.parse(replay.dataset.pieces);
  const changesOf = (move) => JSON.parse(move.dataset.changes);
  const opening = Number(replay.dataset.at);
  let at = opening;

  function paint() {
    const board = JSON.parse(replay.dataset.start);
    for (const [row, column, text] of moves.slice(0, at).flatMap(changesOf)) board[row][column] = text;
    board.forEach((texts, row) => texts.forEach((text, column) => {
      const cell = cells[row][column];
      cell.textContent = text;
      cell.className = pieces.includes(text) ? `piece${pieces.indexOf(text)}` : "";
      cell.parentNode.className = "";
    }));
    for (const [row, column] of at ? changesOf(moves[at - 1]) : []) {
      cells[row][column].parentNode.className = moves[at - 1].className || "changed";
    }
  }

  function narrate() {
    const move = moves[at - 1];
    const heading = document.createElement("b");
    heading.textContent = move ? `Move ${at} of ${moves.length}` : "The start";
    now.className = move?.className ? "now wrong" : "now";
    now.replaceChildren(heading, " ", ...(move?.cloneNode(true).childNodes ?? []));
    for (const each of moves) each.ariaCurrent = each === move ? "step" : null;
    for (const button of buttons) button.ariaDisabled = { back: 0, next: moves.length }[button.dataset.go] === at;
  }

  function go(where) {
    const place = { start: 0, back: at - 1, next: at + 1, end: moves.length }[where] ?? opening;
    at = Math.max(0, Math.min(moves.length, place));
    paint();
    narrate();
  }

  const keys = { ArrowLeft: "back", ArrowRight: "next", Home: "start", End: "end" };
  replay.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(keys[event.key]);
  });
  for (const button of buttons) button.addEventListener("click", () => go(button.dataset.go));
  go("wrong");
}

document.querySelectorAll(".replay").forEach(enableReplaying);
