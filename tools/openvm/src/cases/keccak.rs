//! Plonky3's AIR for Keccak-f, on seeded inputs.

use std::array::from_fn;

use gpuprove_export::Random;
use openvm_stark_backend::p3_air::{Air, AirBuilder, BaseAir};
use openvm_stark_backend::p3_matrix::dense::RowMajorMatrix;
use openvm_stark_backend::{BaseAirWithPublicValues, PartitionedBaseAir};
use p3_keccak_air::{generate_trace_rows, NUM_KECCAK_COLS};

use crate::F;

pub struct KeccakAir;

impl BaseAir<F> for KeccakAir {
    fn width(&self) -> usize {
        NUM_KECCAK_COLS
    }
}

impl BaseAirWithPublicValues<F> for KeccakAir {}

impl PartitionedBaseAir<F> for KeccakAir {}

impl<B: AirBuilder<F = F>> Air<B> for KeccakAir {
    fn eval(&self, builder: &mut B) {
        p3_keccak_air::KeccakAir {}.eval(builder)
    }
}

/// A permutation for every 32 rows, as in upstream's example. Each takes 24.
pub fn trace(log_height: usize, random: &mut Random) -> RowMajorMatrix<F> {
    let inputs = (0..1 << log_height.saturating_sub(5)).map(|_| from_fn(|_| random.word()));
    generate_trace_rows(inputs.collect(), 0)
}
