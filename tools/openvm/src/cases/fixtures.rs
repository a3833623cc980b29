//! The AIRs and traces of the test circuits.

use std::sync::Arc;

use anyhow::Result;
use gpuprove_export::Random;
use openvm_cpu_backend::{CpuBackend, CpuDevice};
use openvm_stark_backend::keygen::{types::MultiStarkProvingKey, MultiStarkKeygenBuilder};
use openvm_stark_backend::prover::{
    AirProvingContext, CommittedTraceData, DeviceDataTransporter, ProvingContext, TraceCommitter,
};
use openvm_stark_backend::test_utils::{
    CachedFixture11, FibFixture, InteractionsFixture11, MixtureFixture,
    PreprocessedAndCachedFixture, PreprocessedFibFixture, SelfInteractionFixture, TestFixture,
};
use openvm_stark_backend::AirRef;

use super::keccak::{self, KeccakAir};
use super::random::RandomAir;
use crate::Config;

#[derive(Clone, Copy)]
pub enum Fixture {
    Fibonacci,
    /// Ten of those, of which four are absent.
    Absent,
    Interactions,
    Cached,
    Preprocessed,
    /// With so many cached parts.
    PreprocessedAndCached(usize),
    SelfInteractions,
    Mixture,
    Keccak,
    /// So many pairs of AIRs, of any heights. The first AIR is required, and the second pair absent.
    Random(usize),
}

pub struct Instance<C: Config> {
    pub key: MultiStarkProvingKey<C>,
    pub context: ProvingContext<CpuBackend<C>>,
}

type Traces<C> = Vec<(usize, AirProvingContext<CpuBackend<C>>)>;

fn instance<C: Config>(
    config: &C,
    airs: Vec<AirRef<C>>,
    required: usize,
    traces: Traces<C>,
) -> Result<Instance<C>> {
    let mut builder = MultiStarkKeygenBuilder::new(config.clone());
    for (id, air) in airs.into_iter().enumerate() {
        match id < required {
            true => builder.add_required_air(air),
            false => builder.add_air(air),
        };
    }
    Ok(Instance { key: builder.generate_pk()?, context: ProvingContext::new(traces) })
}

fn upstream<C: Config>(config: &C, fixture: impl TestFixture<C>) -> Result<Instance<C>> {
    let device = CpuDevice::new(config.clone());
    let context = device.transport_proving_ctx_to_device(&fixture.generate_proving_ctx());
    instance(config, fixture.airs(), 0, context.per_trace)
}

fn random_trace<C: Config>(
    config: &C,
    air: &RandomAir,
) -> Result<AirProvingContext<CpuBackend<C>>> {
    let mut cached = Vec::new();
    for trace in air.cached() {
        let (commitment, data) = CpuDevice::new(config.clone()).commit(&[trace])?;
        cached.push(CommittedTraceData { commitment, trace: trace.clone(), data: Arc::new(data) });
    }
    Ok(AirProvingContext::new(cached, air.common(), air.public.clone()))
}

fn random<C: Config>(
    config: &C,
    pairs: usize,
    tallest: usize,
    random: &mut Random,
) -> Result<Instance<C>> {
    let (mut airs, mut traces) = (Vec::<AirRef<C>>::new(), Vec::new());
    for pair in 0..pairs {
        let full = pair == pairs / 2;
        let log_height = if full { tallest } else { random.below(tallest + 1) };
        let sender =
            RandomAir::new(random, log_height, config.params().max_constraint_degree, full);
        for air in [sender.twin(), sender] {
            if pair != 1 {
                traces.push((airs.len(), random_trace(config, &air)?));
            }
            airs.push(Arc::new(air));
        }
    }
    instance(config, airs, 1, traces)
}

impl Fixture {
    /// Only Keccak's and the random AIRs take a seed. Two of upstream's have their own heights.
    pub fn build<C: Config>(self, config: &C, log_height: usize, seed: u64) -> Result<Instance<C>> {
        let (height, seed) = (1 << log_height, &mut Random(seed));
        let selectors = || Vec::from_iter((0..height).map(|row| row % 2 == 0));
        match self {
            Self::Fibonacci => upstream(config, FibFixture::new(0, 1, height)),
            Self::Absent => {
                let all = FibFixture::new_with_num_airs(0, 1, height, 10);
                upstream(config, all.with_empty_air_indices([0, 3, 4, 9]))
            }
            Self::Interactions => upstream(config, InteractionsFixture11),
            Self::Cached => upstream(config, CachedFixture11::new(config.clone())),
            Self::Preprocessed => upstream(config, PreprocessedFibFixture::new(0, 1, selectors())),
            Self::PreprocessedAndCached(parts) => upstream(
                config,
                PreprocessedAndCachedFixture::new(selectors(), config.clone(), parts),
            ),
            Self::SelfInteractions => upstream(
                config,
                SelfInteractionFixture::new(vec![4, 7, 8, 8, 10, 100], log_height, 4),
            ),
            Self::Mixture => upstream(config, MixtureFixture::standard(log_height, config.clone())),
            Self::Keccak => {
                let trace = AirProvingContext::simple_no_pis(keccak::trace(log_height, seed));
                instance(config, vec![Arc::new(KeccakAir)], 0, vec![(0, trace)])
            }
            Self::Random(pairs) => random(config, pairs, log_height, seed),
        }
    }
}
