// Builds the WebAssembly module and its glue into dist/native. docs/javascript.md says what it needs.

import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

/** As much as a native main thread has, for the searches that recurse. */
const STACK_BYTES = 8 << 20;
const TARGET = "wasm32-unknown-unknown";
const MODULE = "dist/native/pavane_bg.wasm";
const FEATURES = ["simd", "bulk-memory", "nontrapping-float-to-int", "sign-ext", "multivalue", "reference-types"];

function run(program, args, env = {}) {
  execFileSync(program, args, { stdio: "inherit", env: { ...process.env, ...env } });
}

rmSync("dist", { recursive: true, force: true });
run("cargo", ["build", "-q", "-p", "pavane-wasm", "--profile", "wasm", "--target", TARGET, "--target-dir", "../target/wasm"], {
  RUSTFLAGS: `-C target-feature=+simd128 -C link-arg=-zstack-size=${STACK_BYTES}`,
});
const built = `../target/wasm/${TARGET}/wasm/pavane_wasm.wasm`;
run("wasm-bindgen", [built, "--target", "web", "--out-dir", "dist/native", "--out-name", "pavane", "--omit-default-module-path"]);
run("wasm-opt", ["-Oz", ...FEATURES.map((feature) => `--enable-${feature}`), MODULE, "-o", MODULE]);
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(`../${licence}`, `dist/${licence}`);
}
