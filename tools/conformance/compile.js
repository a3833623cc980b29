// Usage: node compile.js FOLDER
// Writes FOLDER/NAME/circuit.r1cs.zst and witness-N.wtns.zst for every conformance circuit.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import * as snarkjs from "snarkjs";
import { seeded, times } from "./field.js";
import { witnessValue } from "./r1cs.js";
import { shapes } from "./shapes.js";

const run = promisify(execFile);
const here = import.meta.dirname;
const modules = path.join(here, "node_modules");
const folder = path.resolve(process.argv[2]);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "gpuprove-compile-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

// The benchmark cycles through these, so that its tiles differ.
const WITNESSES = 4;
// The prime order of Baby Jubjub's subgroup (EIP-2494).
const JUBJUB_ORDER = 2736030358979909402780800718157159386076813972158567259200215660948447373041n;

// Compiles circuits/NAME.circom. Returns its .r1cs and a function from an input to a .wtns.
async function circom(name, level) {
  const out = fs.mkdtempSync(path.join(scratch, name));
  const source = path.join(here, "circuits", `${name}.circom`);
  const options = [`--${level}`, "--r1cs", "--wasm", "-l", ".", "-o", out];
  // circom2 runs under WASI, where it finds libraries only below its working directory.
  await run(path.join(modules, ".bin/circom2"), [source, ...options], { cwd: modules });
  return {
    r1cs: fs.readFileSync(path.join(out, `${name}.r1cs`)),
    async witness(input) {
      const wtns = path.join(out, "witness.wtns");
      await snarkjs.wtns.calculate(input, path.join(out, `${name}_js`, `${name}.wasm`), wtns);
      return fs.readFileSync(wtns);
    },
  };
}

let signer;

async function signature(draw) {
  signer ??= await circom("signer", "O1");
  const [secret, nonce, message] = times(3, () => draw(JUBJUB_ORDER));
  const wtns = await signer.witness({ secret, nonce, message });
  const [keyX, keyY, rX, rY, challenge] = times(5, (i) => witnessValue(wtns, i + 1));
  const s = (nonce + 8n * challenge * secret) % JUBJUB_ORDER;
  return { key: [keyX, keyY], message, r: [rX, rY], s };
}

const inputs = {
  poseidon: (draw) => ({ inputs: times(2, () => draw()) }),
  merkle: (draw) => ({
    leaf: draw(),
    siblings: times(20, () => draw()),
    isRight: times(20, () => draw(2)),
  }),
  eddsa: signature,
  sha256: (draw) => ({ in: times(512, () => draw(2)) }),
};

async function store(name, r1cs, witnesses) {
  const out = path.join(folder, name);
  fs.rmSync(out, { recursive: true, force: true });
  fs.mkdirSync(out, { recursive: true });
  const files = [["circuit.r1cs", r1cs], ...witnesses.map((w, i) => [`witness-${i}.wtns`, w])];
  for (const [file, bytes] of files) fs.writeFileSync(path.join(out, file), bytes);
  await run("zstd", ["-q", "-9", "--rm", ...files.map(([file]) => file)], { cwd: out });
}

// A digest of everything that a compiled circuit depends on.
function sourcesDigest() {
  const circuits = fs.readdirSync(path.join(here, "circuits")).map((file) => `circuits/${file}`);
  const hash = createHash("sha256");
  for (const file of ["package-lock.json", "compile.js", "field.js", ...circuits]) {
    hash.update(fs.readFileSync(path.join(here, file)));
  }
  return hash.digest("hex");
}

async function compileLibraryCircuit(name, level) {
  const stamp = path.join(folder, `${name}-${level}`, `sources-${sourcesDigest()}`);
  if (fs.existsSync(stamp)) return;
  console.error(`compiling ${name} --${level}`);
  const circuit = await circom(name, level);
  const draw = seeded(name);
  const witnesses = [];
  while (witnesses.length < WITNESSES) {
    witnesses.push(await circuit.witness(await inputs[name](draw)));
  }
  await store(`${name}-${level}`, circuit.r1cs, witnesses);
  fs.writeFileSync(stamp, "");
}

for (const [name, build] of Object.entries(shapes)) {
  const system = build(seeded(name));
  await store(name, system.r1cs(), [system.wtns()]);
}
for (const name of ["demo", "tiny"]) {
  const read = (file) => fs.readFileSync(path.join(here, "../../testdata", name, file));
  await store(name, read("circuit.r1cs"), [read("witness.wtns")]);
}
await Promise.all(
  Object.keys(inputs).map(async (name) => {
    for (const level of ["O1", "O2"]) await compileLibraryCircuit(name, level);
  }),
);
