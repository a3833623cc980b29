// Usage: node swirl.js CIRCUITS RESULTS UPSTREAM
// Judges the keys and proofs that swirl-prove.sh left in RESULTS. UPSTREAM is the program of
// tools/openvm.
import assert from "node:assert/strict";
import path from "node:path";
import { describe, it } from "node:test";
import { compiled, gpuprove, run, saved, unpack } from "./programs.js";

const [circuits, results, upstream] = process.argv.slice(2);
const { theirs, assertTheirs, checkFixtures } = compiled(circuits);
const CHANGES = 16;
const FIRST_ROOT = 4;
// gpuprove's exit statuses for a proof that is invalid, and for one that is malformed.
const REFUSALS = [1, 3];

// Each has one changed bit. The short messages come first in a proof, so the places crowd there.
function changedCopies(proof) {
  return Array.from({ length: CHANGES }, (_, i) => {
    const copy = Buffer.from(proof);
    copy[FIRST_ROOT + Math.floor((proof.length - FIRST_ROOT - 1) * (i / (CHANGES - 1)) ** 3)] ^= 1;
    return copy;
  });
}

function checkCircuit(name) {
  const [key, proof] = ["vk", "proof"].map((ending) => path.join(results, `${name}.${ending}`));

  it("the key and the proof equal upstream's", () => {
    assertTheirs(`${name}.vk.bin`, unpack(key));
    assertTheirs(`${name}.proof.bin`, unpack(proof));
  });

  it("upstream's verifier accepts the proof, but not with a changed bit", () => {
    const body = saved("key", unpack(key));
    const verify = (bytes) => run(upstream, "verify", body, saved("proof", bytes));
    verify(unpack(proof));
    for (const copy of changedCopies(unpack(proof))) {
      assert.throws(() => verify(copy), /the proof is (invalid|malformed)/);
    }
  });

  it("gpuprove accepts upstream's proof, but not with a changed bit", () => {
    const verify = (bytes) => gpuprove("verify", key, saved("proof", bytes));
    verify(theirs(`${name}.proof.bin`));
    for (const copy of changedCopies(theirs(`${name}.proof.bin`))) {
      assert.throws(
        () => verify(copy),
        ({ status }) => REFUSALS.includes(status),
      );
    }
  });
}

for (const name of `${run(upstream, "list")}`.trim().split("\n")) {
  describe(name, () => checkCircuit(name));
}

checkFixtures("swirl");
