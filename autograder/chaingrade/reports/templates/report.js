// The table of students. It builds one page of rows at a time, and only ever sets text.
"use strict";

const PAGE_SIZE = 50;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const headers = [...document.querySelectorAll("#roster thead th")];
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
// macOS stores Hangul in file names decomposed, and a keyboard types it composed.
const fold = (text) => text.normalize("NFKC").toLowerCase();

const students = data.rows.map(([id, name, late, score, numbers, concerns, remark, page]) => ({
  id, name, late, score, concerns, page,
  outcomes: numbers.map((number) => data.outcomes[number]),
  remarks: [concerns.map((key) => data.concerns[key]).join(" · "), remark].filter(Boolean).join("\n"),
}));
const view = { filter: null, matches: students, first: 0 };

const outcomeOf = (student, exercise) => student.outcomes.find((o) => o.exercise === exercise);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function mark(outcome) {
  if (!outcome) return "";
  const title = `${outcome.exercise}: ${outcome.label}`;
  return element("i", { className: `mark ${outcome.status}`, role: "img", title }, outcome.symbol);
}

function cell(student, { column, exercise }) {
  if (exercise) return element("td", { className: "outcome" }, mark(outcomeOf(student, exercise)));
  if (column === "id") {
    const link = element("a", { href: `feedback/${encodeURIComponent(student.page)}` }, student.id);
    return element("th", { className: column, scope: "row" }, link);
  }
  let text = student[column];
  if (column === "late") text = student.late ? data.texts.late : "";
  if (column === "score") text = student.score === null ? data.texts.ungraded : +student.score.toFixed(2);
  return element("td", { className: column }, text);
}

function showPage(first) {
  const total = view.matches.length;
  if (first < 0 || (first > 0 && first >= total)) return;
  view.first = first;
  const page = view.matches.slice(first, first + PAGE_SIZE);
  const last = first + page.length;
  byId("roster").tBodies[0].replaceChildren(
    ...page.map((student) => element("tr", {}, ...headers.map((h) => cell(student, h.dataset)))),
  );
  const range = { first: first + 1, last, total };
  byId("range").textContent = total
    ? data.texts.range.replace(/\{(\w+)\}/g, (_, name) => range[name])
    : data.texts.no_match;
  // Unlike `disabled`, this leaves the keyboard's focus where it is.
  byId("previous").ariaDisabled = first === 0;
  byId("next").ariaDisabled = last === total;
}

function passesFilter(student) {
  if (!view.filter) return true;
  const { concern, exercise, cause } = view.filter;
  return concern ? student.concerns.includes(concern) : outcomeOf(student, exercise)?.cause === cause;
}

function showMatches() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  const searchText = (s) => (s.searchText ??= fold(`${s.id} ${s.name} ${s.remarks}`));
  view.matches = students.filter(
    (student) => passesFilter(student) && words.every((word) => searchText(student).includes(word)),
  );
  showPage(0);
}

function setFilter(filter) {
  view.filter = filter;
  Object.assign(byId("filter"), { hidden: !filter, textContent: filter?.label ?? "" });
  showMatches();
}

function sortBy(header) {
  const { column, exercise } = header.dataset;
  // One click brings late work to the top; other columns start from their lowest.
  const ascending = header.ariaSort ? header.ariaSort === "descending" : column !== "late";
  const key = (student) => (exercise ? outcomeOf(student, exercise)?.score : student[column]) ?? "";
  students.sort((a, b) => {
    const [x, y] = [key(a), key(b)];
    if (x === "" || y === "") return (x === "") - (y === ""); // blanks go last either way
    return (ascending ? 1 : -1) * (typeof x === "string" ? collator.compare(x, y) : x - y);
  });
  for (const other of headers) other.removeAttribute("aria-sort");
  header.ariaSort = ascending ? "ascending" : "descending";
  showMatches();
}

for (const header of headers) header.addEventListener("click", () => sortBy(header));
for (const button of document.querySelectorAll("button[data-label]")) {
  button.addEventListener("click", () => {
    byId("search").value = "";
    setFilter(button.dataset);
    byId("students").focus({ preventScroll: true });
    byId("students").scrollIntoView();
  });
}
byId("filter").addEventListener("click", () => {
  setFilter(null);
  byId("search").focus();
});
byId("search").addEventListener("input", showMatches);
byId("previous").addEventListener("click", () => showPage(view.first - PAGE_SIZE));
byId("next").addEventListener("click", () => showPage(view.first + PAGE_SIZE));
sortBy(headers[0]);
