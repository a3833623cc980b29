//! Upstream's matrices, as the files hold them: plain values, column after column.

use openvm_stark_backend::p3_field::PrimeField32;
use openvm_stark_backend::p3_matrix::dense::RowMajorMatrix;
use openvm_stark_backend::prover::{ColMajorMatrix, MatrixDimensions};
use rayon::prelude::*;

use crate::F;

/// A task transposes so many rows, which stay in the cache meanwhile.
const BAND: usize = 256;

/// A matrix of either of upstream's CPU back ends.
pub trait Trace: MatrixDimensions {
    /// `out` has a little-endian word for each cell.
    fn spell(&self, out: &mut [u32]);
}

fn word(value: &F) -> u32 {
    value.as_canonical_u32().to_le()
}

impl Trace for ColMajorMatrix<F> {
    fn spell(&self, out: &mut [u32]) {
        out.par_iter_mut().zip(&self.values).for_each(|(cell, value)| *cell = word(value));
    }
}

impl Trace for RowMajorMatrix<F> {
    fn spell(&self, out: &mut [u32]) {
        let mut bands = Vec::new();
        bands.resize_with(self.height().div_ceil(BAND), || Vec::with_capacity(self.width));
        for column in out.chunks_mut(self.height()) {
            bands.iter_mut().zip(column.chunks_mut(BAND)).for_each(|(band, cut)| band.push(cut));
        }
        let rows = self.values.par_chunks(BAND * self.width);
        bands.into_par_iter().zip(rows).for_each(|(band, rows)| {
            for (column, cut) in band.into_iter().enumerate() {
                let values = rows[column..].iter().step_by(self.width);
                cut.iter_mut().zip(values).for_each(|(cell, value)| *cell = word(value));
            }
        });
    }
}

/// The cells of one trace after another.
pub fn join<T: Trace>(traces: &[&T]) -> Vec<u32> {
    let size = |trace: &&T| trace.width() * trace.height();
    let mut cells = vec![0; traces.iter().map(size).sum()];
    let mut start = 0;
    for trace in traces {
        trace.spell(&mut cells[start..][..size(trace)]);
        start += size(trace);
    }
    cells
}
