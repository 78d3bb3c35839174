#!/usr/bin/env node
// Starts the command's bundle from the bytecode that the build has left beside it. Compiling the bundle afresh
// would take longer than all the rest of a short run.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

/** Whether this is a headless run of a COM or EXE file, which needs no assembler, debugger or server. */
function isPlainRun([command, program = "", ...rest]: string[]): boolean {
  const isHeadless = rest.find((word) => word === "--headless" || word === "--") === "--headless";
  return (
    command === "run" &&
    isHeadless &&
    /\.(com|exe)$/i.test(program) &&
    existsSync(program) &&
    statSync(program).isFile()
  );
}

/** A bundle is loaded whole, so the most common short run has a smaller one. */
const kind: string = isPlainRun(process.argv.slice(2)) ? "plain-run" : "command";
const filename: string = join(__dirname, `${kind}.js`);
/** Bytecode suits only the Node that made it. Any other compiles the source. */
const cacheFile: string = join(__dirname, `${kind}-${process.version}-${process.platform}-${process.arch}.cache`);

const cachedData: Buffer | undefined = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
const script: Script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
script.runInThisContext()(require, {
  get url(): string {
    return pathToFileURL(filename).href;
  },
});

/** For the build, after a run that has made V8 compile the functions that most runs need. */
export function saveBytecode(): void {
  writeFileSync(cacheFile, script.createCachedData());
}
