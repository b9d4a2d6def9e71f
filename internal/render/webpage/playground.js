import { byId, codeView, element, evidenceView, testBody, testCard } from "./common.js";

/**
 * @typedef {{id: string, line: number, risk: number, class: string, cause: string, probabilities: Record<string, number>,
 *   evidence: import("./common.js").Evidence[], fix?: string, model: string, context: string}} Test
 * @typedef {{tests: Test[], skipped: {reason: string}[], warnings: {line: number, message: string}[]}} Scan
 */

/** @type {{models: string[], needs_token: boolean}} */
const service = JSON.parse(byId("data", HTMLScriptElement).text);
const excerptMargin = 4;
const model = byId("model", HTMLSelectElement);
const button = byId("scan", HTMLButtonElement);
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
  const marked = test.evidence.map((e) => e.line);
  const first = Math.max(1, Math.min(test.line, ...marked) - 1);
  const code = codeView(lines.slice(first - 1, Math.max(test.line, ...marked) + excerptMargin), first, (line) => marked.includes(line));
  const evidence = test.evidence.length > 0 ? test.evidence.map(evidenceView) : [element("p", "muted", "Nothing in this test raises its risk.")];
  return testBody([code, ...evidence], test.fix, test.probabilities, [`scored by ${test.model}`, `${test.context} context`]);
}

/**
 * @param {Scan} scan
 * @param {string[]} lines
 * @returns {void}
 */
function show(scan, lines) {
  const atRisk = scan.tests.filter((test) => test.class !== "non-flaky").length;
  const notes = [...scan.skipped.map((s) => `Not analysed: ${s.reason}.`), ...scan.warnings.map((w) => `Line ${w.line}: ${w.message}.`)];
  const total = `${scan.tests.length} test${scan.tests.length === 1 ? "" : "s"}`;
  say([scan.tests.length === 0 ? "No tests found." : `${atRisk} of ${total} at risk.`, ...notes].join(" "), "lead");
  scan.tests.forEach((test, i) => {
    const status = test.class === "non-flaky" ? "low-risk" : "at-risk";
    list.append(testCard({ ...test, place: `line ${test.line}`, status }, i === 0, () => details(test, lines)));
  });
}

/**
 * @param {SubmitEvent} event
 * @returns {Promise<void>}
 */
async function submit(event) {
  event.preventDefault();
  const content = byId("source", HTMLTextAreaElement).value;
  button.disabled = true;
  list.replaceChildren();
  say("Scanning…", "muted");
  try {
    const token = service.needs_token ? { Authorization: `Bearer ${byId("token", HTMLInputElement).value.trim()}` } : undefined;
    const response = await fetch("v1/scan", {
      method: "POST",
      headers: { "Content-Type": "application/json", ...token },
      body: JSON.stringify({ model: model.value, files: [{ path: "Pasted.java", content }] }),
    });
    const answer = await response.json();
    if (response.ok) show(answer, content.split("\n"));
    else say(answer.error.message, "error");
  } catch (error) {
    say(`The service did not answer: ${error}`, "error");
  } finally {
    button.disabled = false;
  }
}

model.append(...service.models.map((name) => new Option(name, name)));
byId("model-field", HTMLElement).hidden = service.models.length < 2;
byId("token-field", HTMLElement).hidden = !service.needs_token;
byId("form", HTMLFormElement).addEventListener("submit", submit);
