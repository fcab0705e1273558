
// Laying out thousands of rows at each keystroke would lag, so only the first are in the page.
function enableTable(section) {
  const ROWS_AT_FIRST = 200;
  const body = section.querySelector("tbody");
  const headings = [...section.querySelectorAll("thead th")];
  const parts = ["input", "select", "[role=status]", ".more", ".roster", ".in-print"];
  const [query, only, status, more, frame, caption] = parts.map((each) => section.querySelector(each));
  const folds = JSON.parse(section.dataset.folds);
  const fold = (text) =>
    text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/./gu, (c) => folds[c] ?? c);
  const titles = new Map([...only.querySelectorAll("[data-mistake-title]")].map((o) => [o.value, o.text]));
  const students = [...body.rows].map((row) => {
    const cells = [...row.cells].map((cell) => cell.textContent.trim());
    const mistakes = cells.at(-1).split(", ");
    const unnamed = row.dataset.unnamed?.split("\t").map((task) => `unnamed:${task}`) ?? [];
    const groups = [...mistakes, ...unnamed, row.className, cells[2] ? "" : "no score", ""];
    const person = fold([cells[0], cells[1], row.dataset.also ?? ""].join(" "));
    const words = fold(mistakes.map((name) => ` ${name} ${titles.get(name) ?? ""}`).join(""));
    return { row, cells, groups, person, mistakes: words + words.replaceAll("-", " ") };
  });
  const folding = [...document.querySelectorAll("details")];
  // In the history's entry, which a page that was opened as a file has too.
  const view = { most: ROWS_AT_FIRST, sorts: [], ...history.state };

  function show(limit = view.most) {
    // A word of a mistake must be matched from its start, or "Ed" would find "pruned".
    const words = fold(query.value).split(/[\s,]+/);
    const found = students.filter(
      ({ person, mistakes, groups }) =>
        groups.includes(only.value) &&
        words.every((word) => person.includes(word) || mistakes.includes(` ${word}`)),
    );
    const shown = found.slice(0, limit);
    body.replaceChildren();
    for (const { row } of shown) body.append(row);
    more.hidden = shown.length === found.length;
    status.textContent = `${found.length} of ${students.length}`;
    if (!more.hidden) status.textContent += `, showing the first ${shown.length}`;
    const search = query.value.trim() && `, matching “${query.value.trim()}”`;
    caption.textContent = `${only.selectedOptions[0].text}${search}`;
  }

  function sortBy([column, sign]) {
    for (const other of headings) other.ariaSort = null;
    headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
    const alphabetical = new Intl.Collator(undefined, { numeric: true }).compare;
    const compare = headings[column].matches(".number") ? (a, b) => a - b : alphabetical;
    // No score is not a zero: an empty cell comes last in either direction.
    students.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) =>
      a && b ? sign * compare(a, b) : !a - !b,
    );
  }

  function remember() {
    const place = { top: frame.scrollTop, left: frame.scrollLeft, page: scrollY };
    const open = folding.map((each) => each.open);
    history.replaceState({ ...view, query: query.value, only: only.value, place, open }, "");
  }

  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => {
      const sort = [column, heading.ariaSort === "ascending" ? -1 : 1];
      view.sorts = [...view.sorts.filter(([other]) => other !== column), sort];
      sortBy(sort);
      show();
    });
  });
  for (const control of [query, only]) control.addEventListener("input", () => show());
  more.addEventListener("click", () => show((view.most = Infinity)));
  for (const button of document.querySelectorAll("[data-mistake]")) {
    button.hidden = false;
    button.addEventListener("click", () => {
      [query.value, only.value] = ["", button.dataset.mistake];
      show();
      section.scrollIntoView();
      only.focus();
    });
  }
  document.addEventListener("click", remember);
  addEventListener("beforeprint", () => show(Infinity));
  addEventListener("afterprint", () => show());
  section.querySelector(".filters").hidden = false;
  query.value = view.query ?? "";
  // The page may have been written again since, with other columns and mistakes.
  only.value = [...only.options].some((option) => option.value === view.only) ? view.only : "";
  view.sorts.filter(([column]) => column < headings.length).forEach(sortBy);
  show();
  if (view.open?.length === folding.length) folding.forEach((each, at) => (each.open = view.open[at]));
  if (view.place) {
    frame.scrollTo(view.place.left, view.place.top);
    scrollTo(0, view.place.page);
  }
}

enableTable(document.getElementById("students"));
