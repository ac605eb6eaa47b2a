import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as pavane from "pavane";

test("the manual's examples give what their comments say", () => {
  const page = readFileSync(new URL(process.env.PAVANE_MANUAL ?? "../../docs/javascript.md", import.meta.url), "utf8");
  let checked = 0;
  const check = (value, expected) => {
    assert.deepEqual(value, expected);
    checked += 1;
  };
  for (const [, example] of page.matchAll(/```js\n(.*?)```/gs)) {
    const body = example.replace(/^import .*/gm, "").replace(/^(.*); \/\/ → (.*)$/gm, "check($1, $2);");
    new Function("check", ...Object.keys(pavane), body)(check, ...Object.values(pavane));
  }
  assert.equal(checked, page.split("// →").length - 1);
  assert.ok(checked > 0);
});

test("the core entry takes a module that its caller brings", async () => {
  const core = await import("pavane/core");
  await core.init(readFileSync(new URL(import.meta.resolve("pavane/pavane.wasm"))));
  assert.deepEqual(new core.Problem([["a"]]).solve(), [0]);
});
