// Scalars of BN254, and a repeatable source of them.
import { createHash } from "node:crypto";

export const R = 21888242871839275222246405745257275088548364400416034343698204186575808495617n;

export const mod = (value) => ((BigInt(value) % R) + R) % R;

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

// Returns a function that draws the next value below its bound; one seed gives one sequence.
export function seeded(seed) {
  let counter = 0;
  return (bound = R) => {
    const digest = createHash("sha512").update(`${seed} ${counter++}`).digest("hex");
    return BigInt(`0x${digest}`) % BigInt(bound);
  };
}
