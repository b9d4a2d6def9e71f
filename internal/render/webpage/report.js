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
const searchable = report.tests.map((test) =>
  [test.id, test.place, ...(test.details?.evidence ?? []).map((e) => `${e.rule} ${e.message}`)].join(" ").toLowerCase());
/** @type {Test[]} */
let matches = [];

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
  list.append(...matches.slice(shown, shown + pageSize).map((test, i) => testCard(test, shown + i === 0, () => details(test))));
  more.hidden = list.childElementCount >= matches.length;
}

/** @returns {void} */
function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  matches = report.tests.filter((test, i) =>
    ["", test.status].includes(statusChoice.value) && ["", test.cause].includes(causeChoice.value) &&
    words.every((word) => searchable[i].includes(word)));
  byId("count", HTMLElement).textContent = `${matches.length.toLocaleString("en")} of ${report.tests.length.toLocaleString("en")} tests match`;
  list.replaceChildren();
  showMore();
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
if (report.tests.some((test) => test.status === "at-risk")) statusChoice.value = "at-risk";
for (const control of [search, statusChoice, causeChoice]) control.addEventListener("input", filter);
more.addEventListener("click", showMore);
filter();
