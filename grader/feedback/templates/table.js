
// Laying out thousands of rows at each keystroke would lag, so only the first are in the page.
function enableTable(section) {
  const ROWS_AT_FIRST = 200;
  const body = section.querySelector("tbody");
  const headings = [...section.querySelectorAll("thead th")];
  const [query, only, status, more] = ["input", "select", "[role=status]", ".more"].map((selector) =>
    section.querySelector(selector),
  );
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const students = [...body.rows].map((row) => {
    const cells = [...row.cells].map((cell) => cell.textContent.trim());
    const words = cells.filter((_, column) => !headings[column].matches(".number"));
    const groups = [...cells.at(-1).split(", "), row.className, ""];
    return { row, cells, groups, text: fold([...words, row.dataset.also ?? ""].join(" ")) };
  });
  let most = ROWS_AT_FIRST;

  function show(limit = most) {
    const words = fold(query.value).split(/[\s,]+/);
    const found = students.filter(
      ({ text, groups }) => groups.includes(only.value) && words.every((word) => text.includes(word)),
    );
    const shown = found.slice(0, limit);
    body.replaceChildren();
    for (const { row } of shown) body.append(row);
    more.hidden = shown.length === found.length;
    status.textContent = `${found.length} of ${students.length}`;
    if (!more.hidden) status.textContent += `, showing the first ${shown.length}`;
  }

  function sortBy(heading, column) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const alphabetical = new Intl.Collator(undefined, { numeric: true }).compare;
    const compare = heading.matches(".number") ? (a, b) => a - b : alphabetical;
    // No score is not a zero: an empty cell comes last in either direction.
    students.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) =>
      a && b ? sign * compare(a, b) : !a - !b,
    );
    show();
  }

  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => sortBy(heading, column));
  });
  for (const control of [query, only]) control.addEventListener("input", () => show());
  more.addEventListener("click", () => show((most = Infinity)));
  for (const button of document.querySelectorAll("[data-mistake]")) {
    button.hidden = false;
    button.addEventListener("click", () => {
      [query.value, only.value] = ["", button.dataset.mistake];
      show();
      section.scrollIntoView();
      only.focus();
    });
  }
  addEventListener("beforeprint", () => show(Infinity));
  addEventListener("afterprint", () => show());
  // Coming back from a student's page, the browser refills the search box after this script runs.
  addEventListener("pageshow", () => show());
  section.querySelector(".filters").hidden = false;
  show();
}

enableTable(document.getElementById("students"));
