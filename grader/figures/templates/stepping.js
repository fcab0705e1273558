"use strict";

// The table of steps is the only source: a page reads the same with this script off.
// Steps count from 1, and step 0 is before the search. A student's page opens on the whole search,
// with its first wrong or last step described. A lecture opens on step 0, and never shows more than
// it has reached.
function enableStepping(search) {
  const lecture = search.closest(".lecture");
  const rows = [...search.querySelectorAll(".steps tbody tr")];
  const buttons = [...search.querySelectorAll("[data-go]")];
  const now = search.querySelector(".now");
  const nodes = [...search.querySelectorAll("[data-node]")];
  const parents = new Map(nodes.map(({ dataset }) => [dataset.node, dataset.parent]));
  const pathTo = (name) => (name ? [name, ...pathTo(parents.get(name))] : []);
  const changing = ["backed", "alpha", "beta", "turns"].map((kind) => {
    const labels = [...search.querySelectorAll(`text.${kind}`)];
    return { kind, labels: labels.map((label) => [label, label.textContent]) };
  });
  const last = rows.length;
  const firstWrong = rows.findIndex((row) => row.classList.contains("wrong")) + 1;
  let at;

  function paint(whole) {
    const taken = whole ? [] : rows.slice(0, at);
    const listed = (row, key) => row?.dataset[key]?.split("\t") ?? [];
    const reached = new Set(taken.flatMap((row) => listed(row, "nodes").flatMap(pathTo)));
    const [current, waiting] = ["nodes", "waiting"].map((key) => listed(taken.at(-1), key));
    const path = pathTo(current[0]);
    for (const { classList, dataset } of nodes) {
      classList.toggle("path", path.includes(dataset.node));
      classList.toggle("later", !whole && !reached.has(dataset.node));
      classList.toggle("current", current.includes(dataset.node));
      classList.toggle("waiting", waiting.includes(dataset.node));
    }
    for (const { kind, labels } of changing) {
      const known = new Map(taken.flatMap((row) => listed(row, kind).map((each) => each.split(/:(.*)/))));
      for (const [label, final] of labels) {
        const name = label.closest("[data-node]").dataset.node;
        label.textContent = whole ? final : known.get(name) ?? "";
      }
    }
    search.classList.toggle("stepping", !whole && at < last);
    lecture?.classList.toggle("unsolved", at < last);
  }

  function narrate() {
    const row = rows[at - 1];
    const wrong = row?.classList.contains("wrong");
    const kind = !wrong ? "Step" : at === firstWrong ? "First wrong step," : "Wrong step,";
    const heading = document.createElement("b");
    heading.textContent = `${kind} ${at} of ${last}`;
    now.className = wrong ? "now wrong" : "now";
    const words = row?.cells[1].cloneNode(true).childNodes ?? ["The search has not begun."];
    now.replaceChildren(heading, " ", ...words);
    rows.forEach((each, index) => {
      each.ariaCurrent = each === row ? "step" : null;
      each.hidden = Boolean(lecture) && index >= at;
    });
    for (const button of buttons) button.ariaDisabled = { back: 0, next: last }[button.dataset.go] === at;
  }

  function go(where) {
    const whole = where === "whole" && !lecture;
    const places = { start: 0, back: at - 1, next: at + 1, wrong: firstWrong, end: last };
    const place = Number.isInteger(where) ? where : places[where] ?? (firstWrong || last);
    if (place < 0 || place > last) return;
    at = place;
    paint(whole);
    narrate();
    bringIntoView(search.querySelector(whole ? ".first .shape" : ".current .shape"));
    if (!Number.isInteger(where)) search.dispatchEvent(new CustomEvent("stepped", { detail: at }));
  }

  const keys = { ArrowLeft: "back", ArrowRight: "next", Home: "start", End: "end" };
  // Clickers send PageUp and PageDown. Escape leaves full screen, and must not give the answer away.
  const onSlides = { ArrowUp: "back", ArrowDown: "next", PageUp: "back", PageDown: "next", " ": "next" };
  Object.assign(keys, lecture ? onSlides : { Escape: "whole" });
  // A button that has the focus would be pressed as Space comes up.
  for (const type of ["keydown", "keyup"]) {
    (lecture ? document : search).addEventListener(type, (event) => {
      if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (type === "keydown") go(event.key === " " && event.shiftKey ? "back" : keys[event.key]);
    });
  }
  for (const button of buttons) button.addEventListener("click", () => go(button.dataset.go));
  // From the student's code beside it.
  search.addEventListener("follow", (event) => go(event.detail));
  go(lecture ? "start" : "whole");
}

// Within a drawing that scrolls. The page itself stays where it is.
function bringIntoView(part) {
  const drawing = part?.closest(".drawing");
  if (!drawing) return;
  const [shape, frame] = [part, drawing].map((each) => each.getBoundingClientRect());
  if (shape.left < frame.left || shape.right > frame.right) {
    drawing.scrollLeft += (shape.left + shape.right - frame.left - frame.right) / 2;
  }
  if (shape.top < frame.top || shape.bottom > frame.bottom) {
    drawing.scrollTop += (shape.top + shape.bottom - frame.top - frame.bottom) / 2;
  }
}

document.querySelectorAll(".search").forEach(enableStepping);
document.querySelectorAll(".drawing .culprit").forEach(bringIntoView);
for (const control of document.querySelectorAll(".controls, .keys")) control.hidden = false;
