// Usage: node boojum.js CIRCUITS RESULTS UPSTREAM
// Judges the keys and proofs that boojum-prove.sh left in RESULTS. UPSTREAM is the program of
// tools/zksync/boojum.
import assert from "node:assert/strict";
import path from "node:path";
import { describe, it } from "node:test";
import { compiled, gpuprove, run, saved, unpack } from "./programs.js";

const [circuits, results, upstream] = process.argv.slice(2);
const { theirs, assertTheirs, checkFixtures } = compiled(circuits);
const ENCODINGS = { json: "json", bincode: "bin" };
// With more bits of work, upstream's threads race for the nonce.
const MOST_DETERMINISTIC_BITS = 16;

// What precedes an opening, and a value in each leaf of a query.
const PLACES = [
  '"values_at_z":[{"coeffs":[',
  ...["witness", "stage_2", "quotient", "setup"].map(
    (tree) => `"${tree}_query":{"leaf_elements":[`,
  ),
  '"fri_queries":[{"leaf_elements":[',
];

// Changes one number in each copy, as text: they would not survive JSON.parse.
function changedCopies(json) {
  return PLACES.map((place) => {
    assert.ok(json.includes(place), `the proof lacks ${place}`);
    const at = json.lastIndexOf(place) + place.length;
    return json.slice(0, at) + json.slice(at).replace(/^\d+/, "7777");
  });
}

function checkCircuit(name) {
  const key = path.join(results, name, "circuit.vk");
  const proofs = ["witness", "witnessvec"].map((form) => path.join(results, name, `${form}.proof`));
  const races =
    JSON.parse(theirs(`${name}.proof.json`)).proof_config.pow_bits > MOST_DETERMINISTIC_BITS;
  const assertEqualInEachEncoding = (ours, kind) => {
    for (const [format, ending] of Object.entries(ENCODINGS)) {
      assertTheirs(`${name}.${kind}.${ending}`, gpuprove("export", format, ours));
    }
  };

  it("the key equals upstream's, in each encoding", () => assertEqualInEachEncoding(key, "vk"));

  if (!races) {
    it("the proof equals upstream's, in each encoding and from each form of witness", () => {
      for (const proof of proofs) assertEqualInEachEncoding(proof, "proof");
    });
  }

  it("upstream's verifier accepts the proofs, but not with a changed opening or leaf", () => {
    const verify = (proof) =>
      run(upstream, "verify", name, saved("key", unpack(key)), saved("proof", proof));
    for (const proof of proofs) verify(unpack(proof));
    for (const proof of changedCopies(`${gpuprove("export", "json", proofs[0])}`)) {
      assert.throws(() => verify(proof), /is invalid/);
    }
  });

  it("gpuprove accepts upstream's proof, but not with a changed opening or leaf", () => {
    const verify = (proof) => gpuprove("verify", key, saved("proof", proof));
    for (const ending of Object.values(ENCODINGS)) verify(theirs(`${name}.proof.${ending}`));
    for (const proof of changedCopies(`${theirs(`${name}.proof.json`)}`)) {
      assert.throws(() => verify(proof), { status: 1 });
    }
  });
}

for (const name of `${run(upstream, "list")}`.trim().split("\n")) {
  describe(name, () => checkCircuit(name));
}

checkFixtures("boojum");
