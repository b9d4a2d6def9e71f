// What the hooks for Jest and Vitest share: the plan, the order that it asks for, and the events that report on it.
'use strict';

// Tests replace modules and globals with mocks, so reporting holds on to the real ones.
const { appendFileSync, readFileSync, realpathSync } = require('fs');
const { relative, sep } = require('path');
const { stringify } = JSON;

/**
 * @typedef {{round: number, titles: string[]}} Step An empty title stands for the whole file.
 * @typedef {{id: string, case: string, round: number}} Identity
 * @typedef {{test: any, identity: Identity, repeated: boolean, position: number}} Turn One run of a test.
 * @typedef {{titleOf: (node: any) => string, childrenOf: (node: any) => any[] | undefined}} Tree
 */

/** @type {{root: string, tool: string, events: string, separator: string, files: Record<string, {container: string, steps: Step[], spellings?: string[]}>}} */
const plan = JSON.parse(readFileSync(String(process.env.NEUROFLAKE_PLAN), 'utf8'));

const MAX_TEXT = 64 << 10;

/** @param {object} event */
function write(event) {
  appendFileSync(plan.events, stringify(event) + '\n');
}

/**
 * @param {any} error
 * @returns {string}
 */
function describeError(error) {
  const message = typeof error?.message === 'string' ? error.message : `thrown: ${typeof error === 'object' ? 'an object' : String(error)}`;
  const stack = typeof error?.stack === 'string' ? error.stack : '';
  return (stack.includes(message) && stack ? stack : `${message}\n${stack}`).slice(0, MAX_TEXT);
}

/** A test file, with the steps that ask for its tests. */
class TestFile {
  /** @param {string} path */
  constructor(path) {
    const real = realpathSync(path);
    const planned = plan.files[real];
    this.container = planned?.container ?? relative(plan.root, real).split(sep).join('/');
    this.steps = planned?.steps ?? [];
    this.spellings = new Set(planned?.spellings);
  }

  /**
   * Reports on what surrounds the tests. A failure there concerns every step.
   * @param {string} status
   * @param {object} [details]
   */
  reportSetUp(status, details) {
    for (const { round } of status === 'failed' ? this.steps : this.steps.slice(0, 1)) {
      write({ id: this.container + '#', round, status, ...details });
    }
  }

  /**
   * Returns the runs that the steps ask for. Tests with one title are told apart as its cases.
   * @param {{test: any, titles: string[]}[]} tests
   * @returns {Turn[]}
   */
  turns(tests) {
    /** @type {Map<string, {test: any, titles: string[]}[]>} */
    const byTitle = new Map();
    for (const found of tests) {
      // Vitest's reports put " > " between the parts of a title and Jest's a space. Either names the test.
      for (const title of new Set([found.titles.join(' '), found.titles.join(' > ')])) {
        (byTitle.get(title) ?? byTitle.set(title, []).get(title))?.push(found);
      }
    }
    /** @type {Turn[]} */
    const turns = [];
    const seen = new Set();
    for (const { round, titles } of this.steps) {
      for (const wanted of titles) {
        for (const found of wanted ? (byTitle.get(wanted) ?? []) : tests) {
          const spelled = [' ', ' > '].map((separator) => found.titles.join(separator)).find((title) => this.spellings.has(title));
          const title = wanted || (spelled ?? found.titles.join(plan.separator));
          const twins = byTitle.get(title) ?? [];
          const identity = { id: `${this.container}#${title}`, case: twins.length > 1 ? `[${twins.indexOf(found) + 1}]` : '', round };
          turns.push({ test: found.test, identity, repeated: seen.has(found.test), position: turns.length });
          seen.add(found.test);
        }
      }
    }
    return turns;
  }

  /**
   * Rearranges a tree of blocks for the steps. Each block still runs once, with its hooks, so the order
   * is always one that the tool's own shuffle could give, and the test that is listed last runs last.
   * @param {any} root
   * @param {Tree} tree
   * @param {(turn: Turn) => any} place Returns the node that takes a turn, or nothing to leave it out.
   * @returns {number} The number of turns.
   */
  arrange(root, { titleOf, childrenOf }, place) {
    /** @type {(block: any, titles: string[]) => {test: any, titles: string[]}[]} */
    const testsOf = (block, titles) =>
      (childrenOf(block) ?? []).flatMap((node) => {
        const own = [...titles, titleOf(node)].filter(Boolean);
        return childrenOf(node) ? testsOf(node, own) : [{ test: node, titles: own }];
      });
    /** @type {Map<any, {node: any, position: number}[]>} */
    const places = new Map();
    let count = 0;
    for (const turn of this.turns(testsOf(root, []))) {
      // Two runs of a concurrent test would overlap, as they never do in a build.
      if (turn.repeated && turn.test.concurrent) {
        write({ ...turn.identity, status: 'skipped', message: 'a concurrent test is not repeated in one process' });
        continue;
      }
      const node = place(turn);
      if (node) {
        (places.get(turn.test) ?? places.set(turn.test, []).get(turn.test))?.push({ node, position: turn.position });
        count++;
      }
    }
    /** @type {(node: any) => {node: any, position: number}[]} */
    const settle = (node) => {
      const children = childrenOf(node);
      if (!children) {
        return places.get(node) ?? [];
      }
      const placed = children.flatMap(settle).sort((a, b) => a.position - b.position);
      children.length = 0;
      placed.forEach((child) => children.push(child.node));
      return placed.slice(-1).map(({ position }) => ({ node, position }));
    };
    settle(root);
    return count;
  }
}

module.exports = { TestFile, describeError, plan, write };
