// Bundles the command for a quick start: two scripts, their bytecode, and the launcher that picks one.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { keepOutOfLine, separateSemantics } from "../build-semantics.mjs";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const OPTIONS = {
  absWorkingDir: ROOT,
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "es2022",
  minify: true,
  logLevel: "warning",
};

/**
 * Importing emulator/index.ts would set up all that it leads to, for every command. This points
 * each of the command's imports at the module that has the name, so that `run` loads no assembler or debugger.
 */
function bypassIndex() {
  const clause = /^(?:import|export) \{([^}]*)\} from "(.*)";/gm;
  const namesIn = (list) =>
    list
      .match(/\w[^,]*/g)
      .map((name) => name.trim())
      .filter((name) => !name.startsWith("type "));
  const homes = new Map();
  for (const [, list, from] of fs.readFileSync(path.join(ROOT, "emulator/index.ts"), "utf8").matchAll(clause)) {
    for (const name of namesIn(list)) homes.set(name, from);
  }
  const direct = (whole, list, from) => {
    if (!from.endsWith("/emulator/index.js")) return whole;
    const homeOf = (name) => path.posix.join(from, "..", homes.get(name.split(" ")[0]) ?? "index.js");
    return namesIn(list)
      .map((name) => `import { ${name} } from "${homeOf(name)}";`)
      .join("");
  };
  const load = (file) => ({ contents: fs.readFileSync(file.path, "utf8").replace(clause, direct), loader: "ts" });
  return { name: "bypass-index", setup: (hooks) => hooks.onLoad({ filter: /[\\/]cli[\\/].*\.ts$/ }, load) };
}

/** These take milliseconds to set themselves up, and few runs need them, so each waits for its first use. */
function onFirstUse(...packages) {
  const namespace = "on-first-use";
  const standIn = async ({ path: name }) => {
    const getters = Object.keys(await import(name))
      .filter((key) => key !== "default")
      .map((key) => `get ${key}() { return require("${name}").${key}; }`);
    return { contents: `module.exports = { ${getters} };`, resolveDir: ROOT };
  };
  const setup = (hooks) => {
    const filter = new RegExp(`^(${packages.join("|")})$`);
    hooks.onResolve({ filter }, (from) => (from.namespace === namespace ? undefined : { path: from.path, namespace }));
    hooks.onLoad({ filter, namespace }, standIn);
  };
  return { name: namespace, setup };
}

/** Leaves out all that the command loads on demand, but for a headless run. */
const plainRunOnly = {
  name: "plain-run-only",
  setup(hooks) {
    const isLeftOut = ({ kind, path: name }) => kind === "dynamic-import" && name !== "./headless.js";
    hooks.onResolve({ filter: /^\./ }, (from) => (isLeftOut(from) ? { path: from.path, external: true } : undefined));
  },
};

async function bundle(...plugins) {
  const { outputFiles } = await build({
    ...OPTIONS,
    entryPoints: ["cli/main.ts"],
    write: false,
    plugins: [
      ...plugins,
      bypassIndex(),
      onFirstUse("fflate", "node:child_process", "node:os", "node:tty"),
      separateSemantics,
      keepOutOfLine,
    ],
    define: { "import.meta.url": "importMeta.url" },
    supported: { "dynamic-import": false },
  });
  // Pure ASCII loads in half the time, and esbuild leaves other characters in regular expressions.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  // V8 caches the bytecode of scripts, not of modules, so the bundle is a function for the launcher to call.
  return `(function (require, importMeta) { "use strict"; ${outputFiles[0].text.replace(/[^\0-~]/g, escaped)}})`;
}

/** Runs a small program, as a source and as a COM file, and saves the bytecode that V8 has made by the end of each. */
function cacheBytecode(folder) {
  const source = path.join(ROOT, "cli/warm-up.asm");
  const [script, program] = ["warm-up.js", "warm-up.com"].map((name) => path.join(folder, name));
  fs.writeFileSync(script, 'process.on("exit", require("./realmode.js").saveBytecode);');
  execFileSync(process.execPath, [path.join(folder, "realmode.js"), "asm", source, "-o", program]);
  for (const target of [source, program]) execFileSync(process.execPath, [script, "run", target, "--headless"]);
  for (const file of [script, program]) fs.rmSync(file);
}

export async function buildCommand(folder) {
  await build({ ...OPTIONS, entryPoints: { realmode: "cli/launcher.ts" }, outdir: folder });
  fs.writeFileSync(path.join(folder, "command.js"), await bundle());
  fs.writeFileSync(path.join(folder, "plain-run.js"), await bundle(plainRunOnly));
  fs.writeFileSync(path.join(folder, "package.json"), '{ "type": "commonjs" }\n');
  cacheBytecode(folder);
}
