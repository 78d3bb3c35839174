import fs from "node:fs/promises";
import path from "node:path";

const TRANSLATOR = /emulator[\\/]translator[\\/]/;
const SEMANTICS = /emulator[\\/]cpu[\\/](semantics[\\/]|flags\.)/;
const SUFFIX = "?translator";

/**
 * An esbuild plugin that gives the translator a copy of the instruction semantics of its own.
 * A JavaScript engine optimises each function for the types that it has seen. With one copy, the first translation
 * would show the interpreter's functions a second back end, and make the interpreter three times slower for good.
 */
export const separateSemantics = {
  name: "separate-semantics",
  setup(build) {
    build.onResolve({ filter: /^\./ }, ({ path: name, importer, resolveDir, pluginData }) => {
      const file = path.resolve(resolveDir, name).replace(/\.js$/, ".ts");
      const isForTranslator = pluginData === SUFFIX || TRANSLATOR.test(importer);
      return isForTranslator && SEMANTICS.test(file) ? { path: file, suffix: SUFFIX } : undefined;
    });
    build.onLoad({ filter: SEMANTICS }, async ({ path: file, suffix }) => {
      return suffix === SUFFIX ? { contents: await fs.readFile(file), loader: "ts", pluginData: SUFFIX } : undefined;
    });
  },
};

const OUT_OF_LINE = /(?<=@__NOINLINE__ \*\/\s+function \w+<V>\(x: .*\{)/g;
/** V8 inlines no function with over 460 bytes of bytecode, and each of these takes four. */
const PADDING = `if (x === null) x${".a".repeat(120)};`;

/** An esbuild plugin that gives `@__NOINLINE__` a meaning in V8, by padding the function with code that never runs. */
export const keepOutOfLine = {
  name: "keep-out-of-line",
  setup(build) {
    build.onLoad({ filter: /semantics[\\/]operands\.ts$/ }, async ({ path: file }) => {
      return { contents: (await fs.readFile(file, "utf8")).replace(OUT_OF_LINE, PADDING), loader: "ts" };
    });
  },
};
