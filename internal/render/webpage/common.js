/**
 * @typedef {{call: string, file: string, line: number}} Step
 * @typedef {{rule: string, file: string, line: number, end_line: number, message: string, weight: number,
 *   path?: Step[], state?: string, polluters?: string[]}} Evidence
 * @typedef {{rule: string, cause: string, place: string, risk: number, fix: string, tests: string[]}} Finding
 * @typedef {{id: string, place: string, risk: number, cause: string, status: string}} Heading
 */

/**
 * Makes an element. Strings become text nodes, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
  return found;
}

/**
 * @param {number} share
 * @returns {string}
 */
function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;
}

/**
 * @param {number} n
 * @param {string} noun
 * @returns {string}
 */
export function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/**
 * @param {string} id
 * @returns {string}
 */
function shortId(id) {
  const container = id.split("#")[0];
  const isFile = container.includes("/") || /\.[cm]?[jt]sx?$/.test(container);
  return id.slice(container.lastIndexOf(isFile ? "/" : ".") + 1).replace(/^#/, "");
}

/**
 * A row whose body is built when it is first opened.
 * @param {string} className
 * @param {{risk: number, name: string, place: string, tags: string[]}} heading
 * @param {boolean} open
 * @param {() => HTMLElement} body
 * @returns {HTMLElement}
 */
function card(className, heading, open, body) {
  const made = element("details", `card ${className}`, element("summary", "",
    element("span", "risk", percent(heading.risk)),
    element("span", "", element("div", "name", heading.name), element("div", "muted", heading.place)),
    element("span", "", ...heading.tags.map((tag) => element("span", "tag", tag)))));
  if (open) {
    made.append(body());
    made.setAttribute("open", "");
  } else {
    made.addEventListener("toggle", () => made.append(body()), { once: true });
  }
  return made;
}

/**
 * @param {Finding} finding
 * @param {boolean} open
 * @param {() => HTMLElement[]} evidence
 * @returns {HTMLElement}
 */
export function findingCard(finding, open, evidence) {
  const heading = { ...finding, name: finding.rule, tags: [count(finding.tests.length, "test"), finding.cause] };
  return card("finding", heading, open, () => element("div", "body",
    element("div", "", ...evidence(), element("p", "fix", element("strong", "", "Fix: "), finding.fix)),
    element("div", "exposed", element("strong", "", "At risk"), ...finding.tests.map((id) => element("div", "muted", shortId(id))))));
}

/**
 * @param {Heading} test
 * @param {boolean} open
 * @param {() => HTMLElement} body
 * @returns {HTMLElement}
 */
export function testCard(test, open, body) {
  const tags = test.status === "at-risk" ? [test.cause] : [test.status, test.cause];
  return card(`test ${test.status}`, { ...test, name: shortId(test.id), tags }, open, body);
}

/**
 * @param {HTMLElement[]} main
 * @param {string | undefined} fix
 * @param {Record<string, number>} probabilities
 * @param {string[]} notes
 * @returns {HTMLElement}
 */
export function testBody(main, fix, probabilities, notes) {
  const classes = element("div", "classes");
  for (const [name, share] of Object.entries(probabilities)) {
    const fill = element("div", "");
    fill.style.width = `${100 * share}%`;
    classes.append(element("span", "", name), element("div", "bar", fill), element("span", "share", percent(share)));
  }
  const advice = fix ? [element("p", "fix", element("strong", "", "Usual fix: "), fix)] : [];
  return element("div", "body",
    element("div", "", ...main, ...advice),
    element("div", "", classes, ...notes.map((note) => element("p", "muted", note))));
}

/**
 * @param {Evidence} evidence
 * @returns {HTMLElement}
 */
export function evidenceView(evidence) {
  const details = [
    `${evidence.file.split("/").pop()}:${evidence.line} · ${evidence.rule}`,
    ...(evidence.path ?? []).map((step) => `via ${step.call} at ${step.file.split("/").pop()}:${step.line}`),
    ...(evidence.polluters ?? []).map((id) => `${evidence.state} is changed by ${id}`),
  ];
  return element("div", "evidence", element("div", "", evidence.message), ...details.map((text) => element("div", "muted", text)));
}

/**
 * @param {string[]} lines
 * @param {number} firstLine
 * @param {(line: number) => boolean} isMarked
 * @returns {HTMLElement}
 */
export function codeView(lines, firstLine, isMarked) {
  const code = element("div", "code");
  lines.forEach((text, i) => {
    const row = element(isMarked(firstLine + i) ? "mark" : "span", "", text);
    row.dataset.line = String(firstLine + i);
    code.append(row);
  });
  return code;
}
