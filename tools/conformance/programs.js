// What the suites' checks share.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, it } from "node:test";

export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "gpuprove-check-"));
after(() => fs.rmSync(scratch, { recursive: true }));

export const run = (program, ...args) =>
  execFileSync(program, args, { stdio: "pipe", maxBuffer: Infinity });
export const gpuprove = (...args) => run(process.env.GPUPROVE, ...args);
export const unpack = (file) => run("zstd", "-dc", file);

export function saved(name, bytes) {
  fs.writeFileSync(path.join(scratch, name), bytes);
  return path.join(scratch, name);
}

// Compares with the compressed files that an exporter left in `folder`.
export function compiled(folder) {
  const theirs = (file) => unpack(path.join(folder, `${file}.zst`));
  const assertTheirs = (file, bytes) =>
    assert.ok(theirs(file).equals(bytes), `differs from ${file}`);
  const checkFixtures = (scheme) =>
    it(`the fixtures in testdata/${scheme} are what the exporter and upstream write`, () => {
      const fixtures = path.join(import.meta.dirname, "../../testdata", scheme);
      for (const file of fs.readdirSync(fixtures).filter((file) => file.endsWith(".zst"))) {
        assertTheirs(path.basename(file, ".zst"), unpack(path.join(fixtures, file)));
      }
    });
  return { theirs, assertTheirs, checkFixtures };
}
