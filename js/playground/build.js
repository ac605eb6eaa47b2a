// Builds the playground into one file, playground/dist/playground.html. The package must be built first.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

function bundle(entry, define = {}) {
  const loader = { ".txt": "text", ".dlx": "text" };
  const settings = {
    bundle: true,
    minify: true,
    write: false,
    target: "es2023",
    absWorkingDir: process.cwd(),
    loader,
    define,
  };
  return buildSync({ entryPoints: [entry], ...settings }).outputFiles[0].text;
}

const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

const style = bundle("src/style.css");
const script = bundle("src/main.ts", { WORKER_SOURCE: JSON.stringify(bundle("src/worker/main.ts")) });
const policy = [
  "default-src 'none'",
  `script-src ${hash(script)} 'wasm-unsafe-eval'`,
  `style-src ${hash(style)}`,
  "worker-src blob:",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");
const module = gzipSync(readFileSync("../dist/pavane.wasm"), { level: 9 }).toString("base64");

const parts = { policy, style, module, script };
mkdirSync("dist", { recursive: true });
writeFileSync(
  "dist/playground.html",
  readFileSync("src/page.html", "utf8").replace(/@@(\w+)/g, (_, name) => parts[name]),
);
