// node build.mjs [cli] [roms] [library] [types] [site] [notices] [--out FOLDER]
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { buildLibrary, buildLibraryForNode } from "./build-library.mjs";
import { buildCommand } from "./cli/build.mjs";
import { buildSite } from "./web/build.mjs";

const ROOT = path.dirname(fileURLToPath(import.meta.url));

const { values, positionals } = parseArgs({ allowPositionals: true, options: { out: { type: "string" } } });
const out = path.resolve(values.out ?? path.join(ROOT, "dist"));

function node(...args) {
  execFileSync(process.execPath, args, { cwd: ROOT, stdio: "inherit" });
}

function emptied(name) {
  fs.rmSync(path.join(out, name), { recursive: true, force: true });
  return path.join(out, name);
}

/** In the order in which they need each other. */
const PARTS = {
  async cli() {
    await buildCommand(emptied("cli"));
  },

  roms() {
    for (const game of JSON.parse(fs.readFileSync(path.join(ROOT, "roms/games.json"), "utf8"))) {
      for (const [rom, source] of Object.entries(game.built)) {
        node(path.join(out, "cli/realmode.js"), "asm", source, "-I", "guest-asm/lib", "-o", path.join("roms", rom));
      }
    }
  },

  async library() {
    const folder = emptied("library");
    await Promise.all([buildLibrary(path.join(folder, "index.js")), buildLibraryForNode(path.join(folder, "node.js"))]);
  },

  types() {
    const emit = [
      "--noEmit",
      "false",
      "--declaration",
      "--emitDeclarationOnly",
      "--stripInternal",
      "--noCheck",
      "--rootDir",
      "emulator",
    ];
    node("node_modules/typescript/bin/tsc", "-p", "emulator", ...emit, "--outDir", path.join(out, "library"));
  },

  async site() {
    await buildSite(path.join(out, "site"));
  },

  /** The licences of the packages that the bundles contain, which ask to go wherever their code goes. */
  async notices() {
    const entryPoints = ["cli/main.ts", "web/site/main.tsx", "web/real-mode.ts"];
    const survey = { absWorkingDir: ROOT, entryPoints, outdir: out, write: false, metafile: true, logLevel: "error" };
    const { metafile } = await build({
      ...survey,
      bundle: true,
      format: "esm",
      platform: "node",
      mainFields: ["module", "main"],
      loader: { ".css": "empty" },
    });
    const folders = Object.keys(metafile.inputs).flatMap(
      (file) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
    );
    const notices = [...new Set(folders)].sort().map((relative) => {
      const folder = path.resolve(ROOT, relative);
      const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
      const files = fs.readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
      return [
        `${name} ${version} (${license})`,
        ...files.map((file) => fs.readFileSync(path.join(folder, file), "utf8")),
      ].join("\n\n");
    });
    fs.writeFileSync(path.join(out, "site/third-party-notices.txt"), notices.join(`\n${"-".repeat(80)}\n`));
  },
};

const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part "${unknown}": use ${Object.keys(PARTS).join(", ")}`);
for (const [name, buildPart] of Object.entries(PARTS)) {
  if (positionals.length === 0 || positionals.includes(name)) await buildPart();
}
