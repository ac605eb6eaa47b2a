// Builds the package into dist. docs/javascript.md says what it needs.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

/** As much as a native main thread has, for the searches that recurse. */
const STACK_BYTES = 8 << 20;
const TARGET = "wasm32-unknown-unknown";
const FEATURES = ["simd", "bulk-memory", "nontrapping-float-to-int", "sign-ext", "multivalue", "reference-types"];
/** These make the module smaller, but larger once it is compressed. */
const SKIPPED_PASSES = [
  "inlining-optimizing",
  "reorder-functions",
  "merge-similar-functions",
  "local-cse",
  "ssa-nomerge",
  "merge-locals",
];

function run(program, args, env = {}) {
  execFileSync(program, args.split(" "), { stdio: "inherit", env: { ...process.env, ...env } });
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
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
run("wasm-bindgen", `${built} --target web --out-dir src/native --out-name pavane --omit-default-module-path`);
const flags = [...FEATURES.map((it) => `--enable-${it}`), ...SKIPPED_PASSES.map((it) => `--skip-pass=${it}`)];
// The lowest addresses are the far end of the stack.
const optimize = `-Oz --low-memory-unused --zero-filled-memory --strip-producers ${flags.join(" ")}`;
run("wasm-opt", `${optimize} src/native/pavane_bg.wasm -o dist/pavane.wasm`);

run(process.execPath, "node_modules/typescript/bin/tsc");
buildSync({
  entryPoints: ["src/node.ts", "src/web.ts", "src/core.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  minify: true,
  keepNames: true,
  format: "esm",
  target: "es2022",
  external: ["node:fs"],
});
copyFileSync("../LICENSE-MIT", "dist/LICENSE");
