// The entry for Node. It awaits nothing, so that `require` can load it too.

import { readFileSync } from "node:fs";
import { initSync } from "./native/pavane.js";

export * from "./api.js";

initSync({ module: readFileSync(new URL("./pavane.wasm", import.meta.url)) });
