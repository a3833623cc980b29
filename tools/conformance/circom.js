// Usage: node circom.js CIRCUITS RESULTS
// Judges the keys and proofs that circom-prove.sh left in RESULTS by snarkjs and its contract.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import * as snarkjs from "snarkjs";
import { template, verifierContract } from "./evm.js";
import { mod } from "./field.js";
import { run, scratch } from "./programs.js";
import { canonicalSections } from "./zkey.js";

const [circuits, results] = process.argv.slice(2);
const { GPUPROVE, GPUPROVE_DEVICES, GPUPROVE_TEST_DATA } = process.env;
const SNARKJS = path.join(import.meta.dirname, "node_modules/.bin/snarkjs");
const PROOF_WORDS = 24;

const unzstd = (from, to) => run("zstd", "-qdf", from, "-o", to);
const readText = (file) => fs.readFileSync(file, "utf8").trim();
const readJson = (file) => JSON.parse(readText(file));
const writeJson = (file, value) => fs.writeFileSync(file, JSON.stringify(value));
const parseCalldata = (text) => text.match(/0x[0-9a-f]{64}/g).map(BigInt);

function assertExit(status, program, ...args) {
  const result = spawnSync(program, args, { encoding: "utf8" });
  assert.ifError(result.error);
  assert.equal(result.status, status, `${args.join(" ")}\n${result.stdout}${result.stderr}`);
}

const gpuprove = (...args) => assertExit(0, GPUPROVE, ...args, "--devices", GPUPROVE_DEVICES);

// snarkjs's FFLONK prints a line for each unused wire.
async function quietly(action) {
  const { log } = console;
  console.log = () => {};
  try {
    return await action();
  } finally {
    console.log = log;
  }
}

const theirCalldata = {
  plonk: (proof, publics) => snarkjs.plonk.exportSolidityCallData(proof, publics),
  // Its contract takes one word at least, which snarkjs's export forgets.
  fflonk: (proof, publics) =>
    snarkjs.fflonk.exportSolidityCallData(publics.length ? publics : ["0"], proof),
};

// `result` and `work` give the path of a file in the circuit's results and scratch folders.
function checkProof(scheme, result, work, publics) {
  const noContract =
    scheme === "plonk" && publics.length === 0 && "the contract needs a public signal to compile";

  it(`snarkjs ${scheme} verify accepts the proof`, () => {
    const files = [work("key.json"), result("public.json"), work("proof.json")];
    assertExit(0, SNARKJS, scheme, "verify", ...files);
  });

  it("the calldata equals snarkjs's", async () => {
    const expected = await theirCalldata[scheme](readJson(work("proof.json")), publics);
    assert.deepEqual(parseCalldata(readText(result("calldata.txt"))), parseCalldata(expected));
  });

  it("the contract accepts the calldata, but no changed word", { skip: noContract }, async () => {
    const verifyProof = await verifierContract(readJson(work("key.json")));
    const words = parseCalldata(readText(result("calldata.txt")));
    assert.equal(await verifyProof(words), true);
    const last = PROOF_WORDS + publics.length - 1;
    assert.equal(await verifyProof(words.with(last, mod(words[last] + 1n))), false);
  });
}

function checkAgainstZkey(scheme, name, ceremony, work, publics) {
  const theirs = snarkjs[scheme];
  const noProver =
    scheme === "plonk" && publics.length === 0 && "snarkjs needs a public signal to prove";
  const [r1cs, wtns, zkey] = ["circuit.r1cs", "witness.wtns", "circuit.zkey"].map(work);
  const ptau = path.join(GPUPROVE_TEST_DATA, "ptau", ceremony);
  const exported = work("exported.zkey");
  let expectedKey;

  before(async () => {
    unzstd(path.join(circuits, name, "circuit.r1cs.zst"), r1cs);
    unzstd(path.join(circuits, name, "witness-0.wtns.zst"), wtns);
    await quietly(() => theirs.setup(r1cs, ptau, zkey));
    expectedKey = await snarkjs.zKey.exportVerificationKey(zkey);
    gpuprove("setup", r1cs, "--scheme", scheme, "--srs", ptau, "-o", work("circuit.setup"));
    gpuprove("export", "zkey", work("circuit.setup"), "-o", exported);
  });

  it("the key equals snarkjs's, field for field", () => {
    assert.deepEqual(readJson(work("key.json")), expectedKey);
  });

  it("the zkey gives that key too, and a proof that snarkjs accepts", async () => {
    gpuprove("setup", zkey, "-o", work("zkey.setup"), "--vk", work("zkey-key.json"));
    assert.deepEqual(readJson(work("zkey-key.json")), expectedKey);
    gpuprove("prove", work("zkey.setup"), wtns, "-o", work("zkey-proof.json"));
    assert.ok(await theirs.verify(expectedKey, publics, readJson(work("zkey-proof.json"))));
  });

  it("gpuprove accepts snarkjs's proof, but no changed input", { skip: noProver }, async () => {
    const { proof, publicSignals } = await theirs.prove(zkey, wtns);
    assert.deepEqual(publics, publicSignals);
    const files = ["their-key.json", "their-proof.json", "their-public.json"].map(work);
    [expectedKey, proof, publics].forEach((value, i) => writeJson(files[i], value));
    gpuprove("verify", ...files);
    writeJson(files[2], [String(mod(BigInt(publics[0] ?? 0) + 1n)), ...publics.slice(1)]);
    assertExit(1, GPUPROVE, "verify", ...files);
  });

  it("the exported zkey equals snarkjs's, but for the order of sum wires", () => {
    assert.equal(fs.statSync(exported).size, fs.statSync(zkey).size);
    const ours = canonicalSections(exported);
    for (const [id, data] of canonicalSections(zkey)) {
      assert.ok(data.equals(ours.get(id)), `section ${id} differs`);
    }
  });

  it("snarkjs takes the same key and contract from the exported zkey", async () => {
    assert.deepEqual(await snarkjs.zKey.exportVerificationKey(exported), expectedKey);
    const contractOf = (file) =>
      snarkjs.zKey.exportSolidityVerifier(file, { [scheme]: template(scheme) });
    assert.equal(await contractOf(exported), await contractOf(zkey));
  });

  it("snarkjs proves with the exported zkey", { skip: noProver }, async () => {
    const { proof } = await theirs.prove(exported, wtns);
    assert.ok(await theirs.verify(expectedKey, publics, proof));
  });
}

function checkCircuit(scheme, name) {
  const result = (file) => path.join(results, scheme, name, file);
  const work = (file) => path.join(scratch, `${scheme}.${name}.${file}`);
  const publics = readJson(result("public.json"));
  const srs = readText(result("srs.txt"));
  unzstd(result("circuit.vk"), work("key.json"));
  unzstd(result("witness.proof"), work("proof.json"));

  checkProof(scheme, result, work, publics);
  const skip =
    (!GPUPROVE_TEST_DATA && "GPUPROVE_TEST_DATA is unset") ||
    (!srs.endsWith(".ptau") && "set up with the test SRS");
  describe("beside snarkjs's setup", { skip }, () =>
    checkAgainstZkey(scheme, name, srs, work, publics),
  );
}

for (const scheme of ["plonk", "fflonk"]) {
  for (const name of fs.readdirSync(circuits)) {
    const skip = scheme === "fflonk" && name.startsWith("sha256") && "too slow on a small CPU";
    describe(`${scheme}: ${name}`, { skip }, () => checkCircuit(scheme, name));
  }
}

after(async () => {
  // snarkjs's worker threads would keep the process alive.
  await (await snarkjs.curves.getCurveFromName("bn128")).terminate();
});
