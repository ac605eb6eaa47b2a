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
/** These make the module smaller, but larger once it is compressed. */
const SKIPPED_PASSES = ["inlining-optimizing", "reorder-functions", "merge-similar-functions"];

function run(program, args, env = {}) {
  execFileSync(program, args.split(" "), { stdio: "inherit", env: { ...process.env, ...env } });
}

rmSync("dist", { recursive: true, force: true });
// The standard library is rebuilt for size and without the text of panics, which stable Rust cannot yet ask for.
const cargo = `build -q -p pavane-wasm --profile wasm --target ${TARGET} --target-dir ../target/wasm`;
run("cargo", `${cargo} -Zbuild-std=std,panic_abort -Zbuild-std-features=optimize_for_size`, {
  RUSTC_BOOTSTRAP: "1",
  RUSTFLAGS: [
    `--cfg pavane_lean -Ctarget-feature=+simd128 -Clink-arg=-zstack-size=${STACK_BYTES}`,
    "-Zunstable-options -Cpanic=immediate-abort -Zlocation-detail=none -Zfmt-debug=none",
  ].join(" "),
});
const built = `../target/wasm/${TARGET}/wasm/pavane_wasm.wasm`;
run("wasm-bindgen", `${built} --target web --out-dir dist/native --out-name pavane --omit-default-module-path`);
const flags = [...FEATURES.map((it) => `--enable-${it}`), ...SKIPPED_PASSES.map((it) => `--skip-pass=${it}`)];
run("wasm-opt", `-Oz --zero-filled-memory --strip-producers ${flags.join(" ")} ${MODULE} -o ${MODULE}`);
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(`../${licence}`, `dist/${licence}`);
}
