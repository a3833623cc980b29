//! Writes the files that `gpuprove setup` and `gpuprove prove` read, from a proving key and a
//! proving context of `openvm-stark-backend`. gpuprove-swirl(5) describes them.

#[cfg(feature = "program")]
pub mod cases;
mod circuit;
mod config;
mod graph;
mod trace;
#[cfg(feature = "program")]
pub mod upstream;
mod witness;

pub use circuit::write_circuit;
pub use config::{Bn254, Config, Poseidon2, F};
pub use trace::Trace;
pub use witness::write_witness;

const SCHEME: &str = "swirl";
