import { byId, codeView, element, evidenceView, testBody, testCard } from "./common.js";

/**
 * @typedef {import("./common.js").Evidence & {first_line: number, excerpt: string[]}} Excerpted
 * @typedef {{notes: string[], probabilities: Record<string, number>, evidence: Excerpted[], fix: string}} Details
 * @typedef {import("./common.js").Heading & {details?: Details}} Test
 */

/** @type {{headline: string, method: string[], notices: string[], tests: Test[]}} */
const report = JSON.parse(byId("data", HTMLScriptElement).text);
const pageSize = 100;
const search = byId("search", HTMLInputElement);
const statusChoice = byId("status", HTMLSelectElement);
const causeChoice = byId("cause", HTMLSelectElement);
const list = byId("tests", HTMLElement);
const more = byId("more", HTMLButtonElement);
const widen = byId("widen", HTMLButtonElement);
const controls = { search, status: statusChoice, cause: causeChoice };
const searchable = report.tests.map((test) =>
  [test.id, test.place, ...(test.details?.evidence ?? []).map((e) => `${e.rule} ${e.message}`)].join(" ").toLowerCase());
/** @type {Test[]} */
let matches = [];
/** Until the reader chooses a status, the page does: what is at risk, or everything during a search. */
let statusIsChosen = false;

/**
 * @param {Test} test
 * @returns {HTMLElement}
 */
function details(test) {
  if (!test.details) {
    return element("div", "body muted", `Only the riskiest tests have details here. Run: neuroflake explain '${test.id}'`);
  }
  const evidence = test.details.evidence.map((e) => {
    const view = evidenceView(e);
    if (e.excerpt.length > 0) view.append(codeView(e.excerpt, e.first_line, (line) => e.line <= line && line <= e.end_line));
    return view;
  });
  if (evidence.length === 0) evidence.push(element("p", "muted", "Nothing in this test raises its risk."));
  return testBody(evidence, test.details.fix, test.details.probabilities, [test.id, ...test.details.notes]);
}

/** @returns {void} */
function showMore() {
  const shown = list.childElementCount;
  list.append(...matches.slice(shown, shown + pageSize).map((test) => testCard(test, matches.length === 1, () => details(test))));
  more.hidden = list.childElementCount >= matches.length;
}

/** @returns {string} */
function defaultStatus() {
  const has = (/** @type {string} */ status) => report.tests.some((test) => test.status === status);
  return search.value.trim() === "" && has("at-risk") && !has("fails-gate") ? "at-risk" : "";
}

/** @returns {void} */
function filter() {
  if (!statusIsChosen) statusChoice.value = defaultStatus();
  const words = search.value.toLowerCase().split(/\s+/);
  const found = report.tests.filter((_, i) => words.every((word) => searchable[i].includes(word)));
  matches = found.filter((test) => ["", test.status].includes(statusChoice.value) && ["", test.cause].includes(causeChoice.value));
  byId("count", HTMLElement).textContent = `${matches.length.toLocaleString("en")} of ${report.tests.length.toLocaleString("en")} tests match`;
  widen.hidden = found.length === matches.length;
  widen.textContent = `Show the ${(found.length - matches.length).toLocaleString("en")} that the filters hide`;
  list.replaceChildren();
  showMore();
}

/**
 * Keeps the filters in the address, where Back, a reload and a shared link find them.
 * @returns {void}
 */
function filterAndRemember() {
  filter();
  const state = Object.entries(controls).filter(([name, control]) => name === "status" ? statusIsChosen : control.value !== "");
  history.replaceState(null, "", `#${new URLSearchParams(state.map(([name, control]) => [name, control.value]))}`);
}

/** @returns {void} */
function recall() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const [name, control] of Object.entries(controls)) control.value = state.get(name) ?? "";
  statusIsChosen = state.has("status");
  filter();
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 * @returns {void}
 */
function offer(select, values) {
  select.append(new Option("all", ""), ...[...new Set(values)].sort().map((value) => new Option(value, value)));
}

byId("headline", HTMLElement).textContent = report.headline;
byId("method", HTMLElement).textContent = report.method.join(" ");
const notices = byId("notices", HTMLDetailsElement);
notices.hidden = report.notices.length === 0;
notices.firstElementChild?.append(`Not analysed, and warnings (${report.notices.length})`);
for (const notice of report.notices) notices.lastElementChild?.append(element("li", "", notice));
offer(statusChoice, report.tests.map((test) => test.status));
offer(causeChoice, report.tests.map((test) => test.cause));
statusChoice.addEventListener("input", () => { statusIsChosen = true; });
for (const control of Object.values(controls)) control.addEventListener("input", filterAndRemember);
widen.addEventListener("click", () => {
  statusChoice.value = causeChoice.value = "";
  statusIsChosen = true;
  filterAndRemember();
});
more.addEventListener("click", showMore);
addEventListener("hashchange", recall);
recall();
