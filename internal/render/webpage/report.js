import { byId, codeView, count, element, evidenceView, findingCard, testBody, testCard } from "./common.js";

/**
 * @typedef {import("./common.js").Evidence & {first_line: number, excerpt: string[]}} Excerpted
 * @typedef {{notes: string[], probabilities: Record<string, number>, evidence: Excerpted[], fix: string}} Details
 * @typedef {import("./common.js").Heading & {details?: Details}} Test
 * @typedef {import("./common.js").Finding & {evidence: Excerpted[]}} Finding
 */

/** @type {{headline: string, method: string[], notices: string[], findings: Finding[], tests: Test[]}} */
const report = JSON.parse(byId("data", HTMLScriptElement).text);
const pageSize = 100;
const firstFindings = 20;
const search = byId("search", HTMLInputElement);
const statusChoice = byId("status", HTMLSelectElement);
const causeChoice = byId("cause", HTMLSelectElement);
const list = byId("tests", HTMLElement);
const more = byId("more", HTMLButtonElement);
const findingList = byId("findings", HTMLElement);
const moreFindings = byId("more-findings", HTMLButtonElement);
const widen = byId("widen", HTMLButtonElement);
const controls = { search, status: statusChoice, cause: causeChoice };
const searchable = report.tests.map((test) =>
  [test.id, test.place, ...(test.details?.evidence ?? []).map((e) => `${e.rule} ${e.message}`)].join(" ").toLowerCase());
const searchableFindings = report.findings.map((finding) =>
  [finding.rule, finding.place, ...finding.evidence.map((e) => e.message), ...finding.tests].join(" ").toLowerCase());
/** @type {Finding[]} */
let matchingFindings = [];
/** @type {Test[]} */
let matches = [];
/** Until the reader chooses a status, the page does: what is at risk, or everything during a search. */
let statusIsChosen = false;

/**
 * @param {Excerpted} e
 * @returns {HTMLElement}
 */
function excerptView(e) {
  const view = evidenceView(e);
  if (e.excerpt.length > 0) view.append(codeView(e.excerpt, e.first_line, (line) => e.line <= line && line <= e.end_line));
  return view;
}

/**
 * @param {Test} test
 * @returns {HTMLElement}
 */
function details(test) {
  if (!test.details) {
    return element("div", "body muted", `Only the riskiest tests have details here. Run: neuroflake explain '${test.id}'`);
  }
  const evidence = test.details.evidence.map(excerptView);
  if (evidence.length === 0) evidence.push(element("p", "muted", "No line of this test stands out."));
  return testBody(evidence, test.details.fix, test.details.probabilities, [test.id, ...test.details.notes]);
}

/** @returns {void} */
function showMore() {
  const shown = list.childElementCount;
  list.append(...matches.slice(shown, shown + pageSize).map((test) => testCard(test, matches.length === 1, () => details(test))));
  more.hidden = list.childElementCount >= matches.length;
}

/** @returns {void} */
function showMoreFindings() {
  const shown = findingList.childElementCount;
  findingList.append(...matchingFindings.slice(shown, shown + (shown === 0 ? firstFindings : pageSize))
    .map((finding) => findingCard(finding, matchingFindings.length === 1, () => finding.evidence.map(excerptView))));
  moreFindings.hidden = findingList.childElementCount >= matchingFindings.length;
}

/**
 * @param {string[]} words
 * @returns {void}
 */
function filterFindings(words) {
  matchingFindings = report.findings.filter((finding, i) =>
    words.every((word) => searchableFindings[i].includes(word)) && ["", finding.cause].includes(causeChoice.value));
  byId("findings-count", HTMLElement).textContent =
    `${matchingFindings.length.toLocaleString("en")} of ${count(report.findings.length, "finding")}. Each is one line to fix, with the tests that it puts at risk.`;
  findingList.replaceChildren();
  showMoreFindings();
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
  filterFindings(words);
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
offer(causeChoice, [...report.tests, ...report.findings].map((item) => item.cause));
byId("findings-section", HTMLElement).hidden = report.findings.length === 0;
statusChoice.addEventListener("input", () => { statusIsChosen = true; });
for (const control of Object.values(controls)) control.addEventListener("input", filterAndRemember);
widen.addEventListener("click", () => {
  statusChoice.value = causeChoice.value = "";
  statusIsChosen = true;
  filterAndRemember();
});
more.addEventListener("click", showMore);
moreFindings.addEventListener("click", showMoreFindings);
addEventListener("hashchange", recall);
recall();
