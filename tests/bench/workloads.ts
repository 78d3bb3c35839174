// Our workloads with the translator, without it and in v86: a fresh process for each run, and the best run.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { best, geometricMean, openArena } from "./arena.js";

const RUNS = 3;
const RATE = "million instructions a second";

const rateOf = ({ instructions, ms }) => instructions / ms / 1000;

function inNode(folder) {
  return (engine, name) => {
    const script = `
      import fs from "node:fs";
      import { timeWorkload } from ${JSON.stringify(pathToFileURL(path.join(folder, "engines.js")))};
      const read = (file) => new Uint8Array(fs.readFileSync(file));
      fs.writeSync(1, "\\n" + JSON.stringify(await timeWorkload("${engine}", "${name}", read, "./v86.js")));
      process.exit();`;
    const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: folder });
    return JSON.parse(output.toString().split("\n").at(-1));
  };
}

export async function measure() {
  const { folder, own, raced } = await openArena();
  const figures = [];
  const rates = [];
  for (const workload of own) {
    const [name] = workload;
    const ours = await best(inNode(folder), "translator", workload, RUNS);
    const v86 = await best(inNode(folder), "v86", workload, RUNS);
    const interpreted = await best(inNode(folder), "interpreter", workload, ours.instructions > 5e7 ? 1 : RUNS);
    rates.push(rateOf(interpreted));
    figures.push(
      { name, value: ours.ms, unit: "ms" },
      { name: `${name}: v86's time over ours`, value: v86.ms / ours.ms, unit: "times", atLeast: 1 },
      {
        name: `${name}: the interpreter's time over ours`,
        value: interpreted.ms / ours.ms,
        unit: "times",
        atLeast: 0.9,
      },
      { name: `${name}: the interpreter alone`, value: rates.at(-1), unit: RATE },
    );
  }
  const racedRates = [];
  for (const workload of raced) racedRates.push(rateOf(await best(inNode(folder), "interpreter", workload, 1)));
  for (const [name, each] of Object.entries({ "our workloads": rates, "the race's": racedRates })) {
    if (each.length === 0) continue;
    figures.push({
      name: `the interpreter alone, geometric mean on ${name}`,
      value: geometricMean(each),
      unit: RATE,
      atLeast: 40,
    });
  }
  return figures;
}
