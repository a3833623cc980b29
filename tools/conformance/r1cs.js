// Builds a constraint system together with its witness, and encodes both as circom does.
import { mod, R, times } from "./field.js";

function littleEndian(value, size) {
  return Buffer.from(value.toString(16).padStart(2 * size, "0"), "hex").reverse();
}

const u32 = (value) => littleEndian(value, 4);
const u64 = (value) => littleEndian(value, 8);
const scalar = (value) => littleEndian(mod(value), 32);
const FIELD = [u32(32), littleEndian(R, 32)];

function container(magic, version, sections) {
  const framed = sections.flatMap((parts, i) => {
    const data = Buffer.concat(parts);
    return [u32(i + 1), u64(data.length), data];
  });
  return Buffer.concat([Buffer.from(magic), u32(version), u32(sections.length), ...framed]);
}

// A sum is a list of [wire, weight]. Wire 0 is the constant 1 and the public wires follow it.
export class System {
  values = [1n];
  constraints = [];

  constructor(publicValues) {
    this.publics = publicValues.map((value) => this.wire(value));
  }

  wire(value) {
    return this.values.push(mod(value)) - 1;
  }

  evaluate(sum) {
    return sum.reduce((total, [wire, weight]) => total + this.values[wire] * BigInt(weight), 0n);
  }

  // Adds a * b = c.
  constrain(a, b, c) {
    this.constraints.push([a, b, c]);
  }

  // Adds a * b = c + x for a new wire x, which it returns.
  define(a, b, c = []) {
    const wire = this.wire(this.evaluate(a) * this.evaluate(b) - this.evaluate(c));
    this.constrain(a, b, [[wire, 1], ...c]);
    return wire;
  }

  r1cs() {
    const wires = this.values.length;
    const counts = [wires, 0, this.publics.length, 0].map(u32);
    const term = ([wire, weight]) => [u32(wire), scalar(weight)];
    return container("r1cs", 1, [
      [...FIELD, ...counts, u64(wires), u32(this.constraints.length)],
      this.constraints.flat().flatMap((sum) => [u32(sum.length), ...sum.flatMap(term)]),
      times(wires, u64),
    ]);
  }

  wtns() {
    return container("wtns", 2, [[...FIELD, u32(this.values.length)], this.values.map(scalar)]);
  }
}

// Wire `index` of a .wtns file whose header comes first.
export function witnessValue(wtns, index) {
  const start = 76 + 32 * index;
  const bigEndian = Buffer.from(wtns.subarray(start, start + 32)).reverse();
  return BigInt(`0x${bigEndian.toString("hex")}`);
}
