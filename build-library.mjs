import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { keepOutOfLine, separateSemantics } from "./build-semantics.mjs";

const OPTIONS = {
  entryPoints: [path.join(path.dirname(fileURLToPath(import.meta.url)), "emulator/index.ts")],
  bundle: true,
  target: "es2022",
  minifySyntax: true,
  plugins: [separateSemantics, keepOutOfLine],
  logLevel: "warning",
};

/** For bundlers, which leave out what a program does not import. */
export function buildLibrary(outfile) {
  return build({ ...OPTIONS, format: "esm", outfile });
}

/**
 * For running as it is: the same, inside one function. V8 assumes that a module's top-level functions may be replaced,
 * and checks them before each call, which costs the interpreter a tenth of its speed.
 */
export async function buildLibraryForNode(outfile, options = {}) {
  const { metafile } = await build({ ...OPTIONS, format: "esm", write: false, metafile: true });
  const [{ exports }] = Object.values(metafile.outputs);
  const footer = { js: `export const { ${exports.join(", ")} } = library;` };
  await build({ ...OPTIONS, format: "iife", globalName: "library", footer, outfile, ...options });
}
