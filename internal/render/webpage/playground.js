import { byId, codeView, count, element, evidenceView, findingCard, testBody, testCard } from "./common.js";

/**
 * @typedef {{id: string, line: number, risk: number, class: string, cause: string, probabilities: Record<string, number>,
 *   evidence: import("./common.js").Evidence[], fix?: string, model: string, context: string,
 *   uncalibrated?: boolean, disabled?: boolean, suppressed?: string}} Test
 * @typedef {Omit<import("./common.js").Finding, "place"> & {line: number, message: string}} Finding
 * @typedef {{findings: Finding[], tests: Test[], skipped: {reason: string}[], warnings: {line: number, message: string}[]}} Scan
 */

/** @type {{models: string[], needs_token: boolean, rules: string[], languages: {name: string, title: string, sample: string}[]}} */
const service = JSON.parse(byId("data", HTMLScriptElement).text);
const excerptMargin = 4;
const model = byId("model", HTMLSelectElement);
const language = byId("language", HTMLSelectElement);
const source = byId("source", HTMLTextAreaElement);
const token = byId("token", HTMLInputElement);
const button = byId("scan", HTMLButtonElement);
const findingList = byId("findings", HTMLElement);
const list = byId("tests", HTMLElement);

/**
 * @param {string} text
 * @param {string} className
 * @returns {void}
 */
function say(text, className) {
  Object.assign(byId("message", HTMLElement), { textContent: text, className });
}

/**
 * @param {Test} test
 * @param {string[]} lines
 * @returns {HTMLElement}
 */
function details(test, lines) {
  // Evidence that is no rule's, such as a keyword, is a statistic that a reader cannot check.
  const checkable = test.evidence.filter((e) => service.rules.includes(e.rule));
  const marked = checkable.map((e) => e.line);
  const first = Math.max(1, Math.min(test.line, ...marked) - 1);
  const code = codeView(lines.slice(first - 1, Math.max(test.line, ...marked) + excerptMargin), first, (line) => marked.includes(line));
  const evidence = checkable.length > 0 ? checkable.map(evidenceView) : [element("p", "muted", "No line of this test stands out.")];
  return testBody([code, ...evidence], test.fix, test.probabilities, [`scored by ${test.model}`, `${test.context} context`,
    ...(test.suppressed ? [`suppressed: ${test.suppressed}`] : [])]);
}

/**
 * @param {Test} test
 * @returns {string}
 */
function statusOf(test) {
  if (test.disabled) return "disabled";
  if (test.suppressed) return "suppressed";
  return test.class === "non-flaky" ? "low-risk" : "at-risk";
}

/**
 * Counts as the command's report does.
 * @param {Test[]} tests
 * @returns {string}
 */
function headline(tests) {
  if (tests.length === 0) return "No tests found. Check the language, and paste a whole test, with its annotation and imports, or a file of tests.";
  const atRisk = (/** @type {string} */ status) => tests.filter((test) => test.class !== "non-flaky" && statusOf(test) === status).length;
  const excused = ["suppressed", "disabled"].filter(atRisk).map((status) => `${atRisk(status)} ${status}`).join(", ");
  return `${atRisk("at-risk")} of ${count(tests.length, "test")} at risk${excused && `; not counted: ${excused}`}.`;
}

/**
 * Says what the reader can do. The service's own messages are for those who write a client, and a proxy may send no JSON at all.
 * @param {Response} response
 * @returns {string}
 */
function advice(response) {
  switch (response.status) {
    case 401:
      return service.needs_token && token.value.trim() === "" ? "This service needs its token. Enter it, and scan again." : "The token was not accepted. Check it, and scan again.";
    case 413:
      return "That source is too large or too deeply nested for this service. Paste a smaller part, or run neuroflake scan on the file.";
    case 408: case 503: case 504:
      return "The scan took too long, or the service is stopping. Try again, or paste a smaller part.";
    case 429:
      return "The service is busy. Try again in a moment.";
    default:
      return `The service could not scan this (status ${response.status}). Its log has the cause, under request ${response.headers.get("X-Request-Id") ?? "unknown"}.`;
  }
}

/**
 * @param {Scan} scan
 * @param {string[]} lines
 * @returns {void}
 */
function show(scan, lines) {
  const notes = [...scan.skipped.map((s) => `Not analysed: ${s.reason}.`), ...scan.warnings.map((w) => `Line ${w.line}: ${w.message}.`)];
  if (scan.tests.some((test) => test.uncalibrated)) notes.push("The risk is not calibrated for this language: it only ranks, and only a finding puts a test at risk.");
  say([headline(scan.tests), ...notes].join(" "), "lead");
  for (const finding of scan.findings) {
    const first = Math.max(1, finding.line - excerptMargin);
    findingList.append(findingCard({ ...finding, place: `line ${finding.line}` }, finding === scan.findings[0], () => [
      element("div", "", finding.message),
      codeView(lines.slice(first - 1, finding.line + excerptMargin), first, (line) => line === finding.line)]));
  }
  for (const test of scan.tests) {
    list.append(testCard({ ...test, place: `line ${test.line}`, status: statusOf(test) }, scan.tests.length === 1, () => details(test, lines)));
  }
}

/**
 * @param {SubmitEvent} event
 * @returns {Promise<void>}
 */
async function submit(event) {
  event.preventDefault();
  const content = source.value;
  button.disabled = true;
  findingList.replaceChildren();
  list.replaceChildren();
  say("Scanning…", "muted");
  try {
    const authorization = service.needs_token ? { Authorization: `Bearer ${token.value.trim()}` } : undefined;
    const response = await fetch("v1/scan", {
      method: "POST",
      headers: { "Content-Type": "application/json", ...authorization },
      body: JSON.stringify({ model: model.value, language: language.value, files: [{ path: "Pasted", content }] }),
    });
    if (response.ok) show(await response.json(), content.split("\n"));
    else say(advice(response), "error");
  } catch {
    say(`The service did not answer. Check that it is running${service.needs_token ? " and that the token has no stray characters" : ""}, and scan again.`, "error");
  } finally {
    button.disabled = false;
  }
}

/**
 * Shows the chosen language's sample, unless that would replace the reader's own text.
 * @returns {void}
 */
function offerSample() {
  if (source.value === "" || service.languages.some(({ sample }) => sample === source.value)) {
    source.value = service.languages[language.selectedIndex].sample;
  }
}

language.append(...service.languages.map(({ name, title }) => new Option(title, name)));
language.addEventListener("change", offerSample);
offerSample();
model.append(...service.models.map((name) => new Option(name, name)));
byId("model-field", HTMLElement).hidden = service.models.length < 2;
byId("token-field", HTMLElement).hidden = !service.needs_token;
byId("form", HTMLFormElement).addEventListener("submit", submit);
