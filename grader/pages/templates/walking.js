"use strict";

// Steps through a student's code. The picture's first search keeps in step with it, both ways.
function enableWalking(walk) {
  const steps = [...walk.querySelectorAll(".told p")];
  const stacks = [...walk.querySelectorAll(".stack")];
  const listing = walk.querySelector(".listing");
  const lines = [...listing.querySelectorAll("code")];
  const buttons = [...walk.querySelectorAll("[data-move]")];
  const search = walk.parentNode.querySelector(".search");
  const opening = steps.findIndex((step) => !step.hidden);
  const pictureStep = (step) => Number(step.dataset.picture);
  let at;

  function show(place) {
    at = place;
    const { line, top, ran } = steps[at].dataset;
    const hasRun = new Set(ran.split(" "));
    for (const list of [steps, stacks]) list.forEach((each, index) => (each.hidden = index !== at));
    lines.forEach((each, index) => {
      each.hidden = false;
      each.classList.toggle("ran", hasRun.has(`${index}`));
      each.classList.toggle("here", `${index}` === line);
      each.classList.toggle("wrong", `${index}` === line && steps[at].classList.contains("wrong"));
    });
    const lowest = lines[line].offsetTop + lines[line].offsetHeight - listing.clientHeight;
    listing.scrollTop = Math.max(lines[top].offsetTop, lowest);
    for (const button of buttons) {
      button.ariaDisabled = { back: 0, on: steps.length - 1 }[button.dataset.move] === at;
    }
  }

  function move(where) {
    const place = { back: at - 1, on: at + 1, wrong: opening }[where];
    if (!steps[place]) return;
    show(place);
    const detail = Math.max(...steps.slice(0, at + 1).map(pictureStep));
    if (steps.some(pictureStep)) search?.dispatchEvent(new CustomEvent("follow", { detail }));
  }

  search?.addEventListener("stepped", ({ detail }) => {
    const reached = steps.map((step) => 0 < pictureStep(step) && pictureStep(step) <= detail);
    if (steps.some(pictureStep)) show(Math.max(reached.lastIndexOf(true), 0));
  });
  walk.addEventListener("keydown", (event) => {
    const where = { ArrowLeft: "back", ArrowRight: "on" }[event.key];
    // In the listing, these keys scroll a long line.
    if (where && event.target !== listing && !event.altKey && !event.metaKey) move(where);
  });
  for (const button of buttons) button.addEventListener("click", () => move(button.dataset.move));
  show(opening);
  // At the desk it starts in a hidden tab, where it cannot be scrolled.
  new ResizeObserver(() => show(at)).observe(listing);
}

document.querySelectorAll(".walk").forEach(enableWalking);
