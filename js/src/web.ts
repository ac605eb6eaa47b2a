// The entry for browsers. Bundlers know this form of address, and copy the file that it names.

import { init } from "./core.js";

export * from "./api.js";

await init(new URL("./pavane.wasm", import.meta.url));
