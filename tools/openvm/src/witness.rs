//! The witness file.

use std::cmp::Reverse;
use std::io::{Result, Write};

use gpuprove_export::{refusal, require, Container};
use openvm_stark_backend::keygen::types::{MultiStarkProvingKey, StarkVerifyingParams};
use openvm_stark_backend::p3_field::PrimeField32;
use openvm_stark_backend::prover::{
    AirProvingContext, MatrixDimensions, ProverBackend, ProvingContext,
};

use crate::config::digest_bytes;
use crate::trace::join;
use crate::{Config, Trace, F, SCHEME};

/// The file has no widths, so a trace of another shape would be misread.
fn check<B: ProverBackend>(air: &StarkVerifyingParams, trace: &AirProvingContext<B>) -> Result<()> {
    let cached = || trace.cached_mains.iter().map(|part| &part.trace);
    require(
        trace.common_main.width() == air.width.common_main
            && cached().map(|part| part.width()).eq(air.width.cached_mains.iter().copied()),
        "its widths are not the key's",
    )?;
    require(air.width.common_main > 0, "it has no common part")?;
    let height = trace.height();
    require(height.is_power_of_two(), format!("its height, {height}, is not a power of two"))?;
    require(cached().all(|part| part.height() == height), "its parts differ in height")?;
    let count = air.num_public_values;
    require(trace.public_values.len() == count, format!("it needs {count} public values"))
}

/// `context` is of either CPU back end, and in any order.
pub fn write_witness<C: Config, B>(
    key: &MultiStarkProvingKey<C>,
    context: &ProvingContext<B>,
    out: impl Write,
) -> Result<()>
where
    B: ProverBackend<Val = F, Commitment = C::Digest, Matrix: Trace>,
{
    let mut by_air = vec![None; key.per_air.len()];
    for (id, trace) in &context.per_trace {
        let air =
            key.per_air.get(*id).ok_or_else(|| refusal(format!("the key has no AIR {id}")))?;
        let name = |fault| refusal(format!("the trace of AIR {id} ({}): {fault}", air.air_name));
        check(&air.vk.params, trace).map_err(name)?;
        require(by_air[*id].replace(trace).is_none(), format!("AIR {id} has two traces"))?;
    }
    let public = by_air.iter().flatten().flat_map(|trace| &trace.public_values);
    let mut sorted = Vec::from_iter(by_air.iter().flatten());
    require(!sorted.is_empty(), "no AIR has a trace")?;
    sorted.sort_by_key(|trace| Reverse(trace.height()));
    let cached = || sorted.iter().flat_map(|trace| &trace.cached_mains);
    let cached_cells = join(&Vec::from_iter(cached().map(|part| &part.trace)));
    let cells = join(&Vec::from_iter(sorted.iter().map(|trace| &trace.common_main)));

    let mut file = Container::default();
    file.bytes("circuit", digest_bytes::<C>([key.vk_pre_hash])?);
    file.indices("heights", by_air.iter().map(|trace| trace.map_or(0, |t| t.height() as u32)));
    file.indices("public", public.map(F::as_canonical_u32));
    file.borrow("cached", bytemuck::cast_slice(&cached_cells));
    file.bytes("roots", digest_bytes::<C>(cached().map(|part| part.commitment))?);
    file.borrow("common", bytemuck::cast_slice(&cells));
    file.write(out, "witness", SCHEME).map(drop)
}
