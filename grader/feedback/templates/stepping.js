"use strict";

// The table of steps is the only source: a page reads the same with this script off.
function enableStepping(search) {
  const rows = [...search.querySelectorAll(".steps tbody tr")];
  const drawing = search.querySelector(".drawing");
  const now = search.querySelector(".now");
  const summary = { className: now.className, children: [...now.childNodes] };
  const nodes = [...search.querySelectorAll("[data-node]")].map((element) => {
    const backed = element.querySelector(".backed");
    return { element, name: element.dataset.node, backed, value: backed?.textContent };
  });
  const firstWrong = rows.findIndex((row) => row.classList.contains("wrong"));
  const whole = rows.length;
  let at = whole;

  const parents = new Map(nodes.map(({ name, element }) => [name, element.dataset.parent]));
  const pathTo = (name) => (name ? [name, ...pathTo(parents.get(name))] : []);

  function paint() {
    const reached = new Set();
    const known = new Map();
    for (const row of rows.slice(0, at + 1)) {
      for (const name of row.dataset.nodes.split(" ").flatMap(pathTo)) reached.add(name);
      for (const fact of row.dataset.learnt?.split(" ") ?? []) known.set(...fact.split("="));
    }
    const current = new Set(rows[at]?.dataset.nodes.split(" "));
    const path = new Set(pathTo([...current][0]));
    for (const { element, name, backed, value } of nodes) {
      element.classList.toggle("path", path.has(name));
      element.classList.toggle("later", at < whole && !reached.has(name));
      element.classList.toggle("current", current.has(name));
      if (backed) backed.textContent = at < whole ? known.get(name) ?? "" : value;
    }
    search.classList.toggle("stepping", at < whole - 1);
    rows.forEach((row, index) => (row.ariaCurrent = index === at ? "step" : null));
  }

  function narrate() {
    if (at === whole) {
      now.className = summary.className;
      now.replaceChildren(...summary.children);
      return;
    }
    const [, text, alpha, beta] = [...rows[at].cells].map((cell) => cell.textContent.trim());
    const wrong = rows[at].classList.contains("wrong");
    const kind = at === firstWrong ? "First wrong step," : wrong ? "Wrong step," : "Step";
    const heading = document.createElement("b");
    heading.textContent = `${kind} ${at + 1} of ${whole}`;
    if (alpha) heading.textContent += ` · α = ${alpha}, β = ${beta}`;
    now.className = wrong ? "now wrong" : "now";
    now.replaceChildren(heading, " ", text);
  }

  function go(where) {
    const places = { back: at + whole, next: at + 1, first: 0, last: whole - 1, whole };
    at = (places[where] ?? firstWrong) % (whole + 1);
    paint();
    narrate();
    const shape = search.querySelector(".current .shape")?.getBoundingClientRect();
    const frame = drawing.getBoundingClientRect();
    if (shape && (shape.left < frame.left || shape.right > frame.right)) {
      drawing.scrollLeft += shape.left - frame.left - frame.width / 2;
    }
  }

  const keys = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", Escape: "whole" };
  search.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(keys[event.key]);
  });
  for (const button of search.querySelectorAll("[data-go]")) {
    button.addEventListener("click", () => go(button.dataset.go));
  }
}

function enableCopying(button) {
  button.addEventListener("click", async () => {
    const code = button.nextElementSibling;
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent + "\n");
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  });
}

document.querySelectorAll(".search").forEach(enableStepping);
document.querySelectorAll(".snippet button").forEach(enableCopying);
for (const control of document.querySelectorAll(".controls, .keys, .snippet button")) {
  control.hidden = false;
}
