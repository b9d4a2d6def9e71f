import { readFile, writeFile } from "node:fs/promises";

async function save(path) {
  await writeFile(path, "tea");
}

test("drops a write", async ({ path }) => {
  writeFile(path, "tea"); // want
  expect(await readFile(path, "utf8")).toBe("tea");
});

test("drops a function that writes", async ({ path }) => {
  save(path); // want
  expect(await readFile(path, "utf8")).toBe("tea");
});

test("awaits it", async ({ path }) => {
  await save(path);
  expect(await readFile(path, "utf8")).toBe("tea");
});

test("drops it on purpose", async ({ path }) => {
  void save(path);
  expect(path).toBeDefined();
});

test("checks nothing afterwards", ({ path }) => {
  expect(path).toBeDefined();
  save(path);
});
