// `pavane/core`: for those who bring the WebAssembly module themselves.

import load from "./native/pavane.js";

export * from "./api.js";

/** Starts the module, `pavane/pavane.wasm`. Nothing else works until this has ended. */
export async function init(source: BufferSource | WebAssembly.Module | Response | URL | string): Promise<void> {
  await load({ module_or_path: source });
}
