
// Only new line comments and the keyboard shortcuts need this script. All else works without it.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// The desk has a new token after each start. Opening its new address passes that to older pages.
localStorage.setItem("token", new URLSearchParams(location.search).get("token"));
let sending = false;
addEventListener("pageshow", () => (sending = document.body.inert = false));

// A form is sent once, and only to a desk that answers, so that what was typed is never lost.
document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  event.preventDefault();
  if (sending) return;
  const focused = document.activeElement;
  sending = document.body.inert = true;
  const token = localStorage.getItem("token");
  const answers = await fetch(`/ping?token=${token}`).then(({ ok }) => ok, () => false);
  document.getElementById("stopped").hidden = answers;
  if (!answers) {
    sending = document.body.inert = false;
    focused.focus();
    return;
  }
  const address = new URL(form.getAttribute("action"), location.href);
  address.searchParams.set("token", token);
  form.setAttribute("action", address);
  if (submitter?.name) form.append(make("input", { type: "hidden", name: submitter.name, value: submitter.value }));
  if (submitter && "slow" in form.dataset) submitter.textContent = "Grading…";
  form.dataset.sent = "";
  form.submit();
});

// Returns whether the form holds something that is not saved.
function guardAgainstLoss(form) {
  const state = () => JSON.stringify([...new FormData(form)].filter(([, value]) => value));
  const loaded = state();
  const unsaved = () => "unsaved" in form.dataset || state() !== loaded;
  addEventListener("beforeunload", (event) => {
    if ("sent" in form.dataset || !unsaved()) return;
    event.preventDefault();
    // If the user chooses to stay, another form that was being sent is not.
    sending = document.body.inert = false;
  });
  return unsaved;
}

// The tab and its scroll position carry over: to the same student after a save, and to the next
// student while one question is being marked.
function enableTabs(work) {
  const sheets = all(".sheet", work);
  const memory = `tab ${work.dataset.walk || location.pathname}`;
  const last = JSON.parse(sessionStorage.getItem(memory)) ?? {};
  let shown;
  const tabs = sheets.map((sheet) => {
    const tab = make("button", { type: "button", role: "tab", textContent: sheet.dataset.tab });
    tab.addEventListener("click", () => show(sheet));
    sheet.role = "tabpanel";
    return tab;
  });
  function show(sheet) {
    shown = sheet;
    sheets.forEach((each, at) => {
      each.hidden = each !== sheet;
      tabs[at].ariaSelected = each === sheet;
    });
  }
  function followLink() {
    const target = document.getElementById(location.hash.slice(1));
    if (sheets.includes(target)) show(target);
    else target?.focus();
  }
  const list = work.querySelector(".tabs");
  list.append(...tabs);
  list.hidden = false;
  const kind = last.kind ?? (work.dataset.walk && "document");
  show(
    sheets.find((each) => each.dataset.tab === last.tab) ??
      sheets.find((each) => each.dataset.kind === kind) ??
      sheets[0],
  );
  if (last.page === location.pathname || shown.querySelector("img")) shown.scrollTop = last.top ?? 0;
  else shown.querySelector(".failing")?.scrollIntoView({ block: "center" });
  followLink();
  addEventListener("hashchange", followLink);
  addEventListener("beforeunload", () => {
    const place = { ...shown.dataset, top: shown.scrollTop, page: location.pathname };
    sessionStorage.setItem(memory, JSON.stringify(place));
  });
  return (step) => show(sheets.at((sheets.indexOf(shown) + step) % sheets.length));
}

function enableLineComments(lines) {
  function open(number) {
    const row = all(":scope > div", lines)[number - 1];
    if (!row) return;
    const name = `line/${number}/${lines.dataset.file}`;
    let next = row.nextElementSibling;
    while (next?.matches(".failure")) next = next.nextElementSibling;
    let input = next?.matches(".line-comment") && next.querySelector("input");
    if (!input) {
      input = make("input", { name });
      input.setAttribute("form", "marks");
      const label = make("label", { className: "line-comment" });
      label.append(make("span", { textContent: `Comment on line ${number}` }), input);
      row.after(label);
    }
    input.focus();
  }
  lines.addEventListener("click", ({ target }) => target.matches("i") && open(+target.textContent));
  const byNumber = lines.parentElement.querySelector(".by-number");
  if (!byNumber) return;
  byNumber.hidden = false;
  byNumber.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    open(+event.target.value);
  });
}

// A preview of the rule in course/decisions/marking.py.
function previewMark(question) {
  const most = +question.dataset.most;
  const typed = question.querySelector(".mark input").value.trim() || question.dataset.filed;
  const given = all(":checked", question).map((each) => +each.dataset.points);
  const points = typed.endsWith("%") ? (typed.slice(0, -1).replace(",", ".") * most) / 100 : +typed.replace(",", ".");
  const start = typed ? points : { full: most, zero: 0 }[question.dataset.start];
  const mark = +Math.min(Math.max(given.reduce((a, b) => a + b, start), 0), most).toFixed(6);
  const sum = given.map((each) => `${each < 0 ? "−" : "+"} ${Math.abs(each)}`).join(" ");
  let words = given.length ? `${start} ${sum} = ${mark}` : typed ? mark : "Not marked";
  if (start === undefined) words = "Not marked";
  else if (!(start >= 0 && start <= most)) words = "?";
  question.querySelector("output").textContent = words;
}

function enableMarking(form) {
  const turnTab = enableTabs(document.querySelector(".work"));
  const unsaved = guardAgainstLoss(form);
  function send(where) {
    const button = make("button", { name: "go", value: where, hidden: true });
    form.append(button);
    form.requestSubmit(button);
  }
  function refresh() {
    all(".question").forEach(previewMark);
    document.getElementById("unsaved").hidden = !unsaved();
  }
  for (const link of all("[data-step]")) {
    link.addEventListener("click", (event) => {
      if (!unsaved()) return;
      event.preventDefault();
      send(link.dataset.step);
    });
  }
  document.addEventListener("input", ({ target }) => {
    // Typing in a field confirms its decision, even if the value comes out the same.
    const [kind, question] = target.name.split("/");
    const name = ["mark", "rubric"].includes(kind) && question ? question : kind;
    all("[name=unconfirmed]").find((each) => each.value === name)?.remove();
    refresh();
  });
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (sending) return;
    const inMark = target.matches(".mark input");
    const typing = target.matches("textarea, input:not([type=checkbox])");
    const step = (name) => () => document.querySelector(`[data-step=${name}]`)?.click();
    const item = all("[data-letter]").find((each) => each.dataset.letter === key);
    const keys = { j: step("next"), k: step("previous"), "]": () => turnTab(1), "[": () => turnTab(-1) };
    if (!typing) Object.assign(keys, { ArrowRight: keys.j, ArrowLeft: keys.k });
    let act;
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) act = () => send("on");
    else if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    else if (key === "Enter" && (inMark || target.matches("body, [data-letter]"))) {
      act = () => form.querySelector(".primary").click();
    } else if (key === "Escape") act = () => target.blur();
    else if (inMark || !typing) act = item ? () => item.click() : keys[key];
    if (!act) return;
    event.preventDefault();
    act();
  });
  all(".lines[data-file]").forEach(enableLineComments);
  for (const first of all("[data-first]")) {
    first.focus();
    first.select();
  }
  refresh();
}

function enableEditor(editor) {
  const upTo = (line) => editor.value.split("\n").slice(0, line).join("\n").length;
  function go(line) {
    editor.focus();
    editor.setSelectionRange(upTo(line), upTo(line));
    editor.scrollTop = (line - 8) * parseFloat(getComputedStyle(editor).lineHeight);
    showCaretLine();
  }
  function showCaretLine() {
    const line = editor.value.slice(0, editor.selectionStart).split("\n").length;
    document.getElementById("caret").textContent = `line ${line}`;
  }
  for (const name of ["keyup", "click"]) editor.addEventListener(name, showCaretLine);
  for (const each of all("[data-line]")) each.addEventListener("click", () => go(+each.dataset.line));
  go(+(document.querySelector("[data-line]")?.dataset.line ?? 1));
}

all("#marks").forEach(enableMarking);
all("[data-guarded]").forEach(guardAgainstLoss);
all(".editor textarea").forEach(enableEditor);
if (document.querySelector("[data-reload]")) setTimeout(() => location.reload(), 1000);
