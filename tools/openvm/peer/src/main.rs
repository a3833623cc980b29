//! Times openvm-cuda-backend on a witness of gpuprove's, and prints a JSON line for each of its
//! settings. The first line is for its defaults, which need the least memory.

mod stages;
mod witness;

use std::ffi::c_void;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{ensure, Result};
use clap::{value_parser, Parser};
use gpuprove_export::files::{read, read_serde};
use openvm_cuda_backend::prelude::{F, SC};
use openvm_cuda_backend::{base::DeviceMatrix, BabyBearPoseidon2GpuEngine as Engine};
use openvm_cuda_backend::{GpuBackend, GpuProverConfig};
use openvm_cuda_common::memory_manager::device_memory_used;
use openvm_cuda_common::{copy::MemCopyH2D, d_buffer::DeviceBuffer};
use openvm_stark_backend::keygen::types::{MultiStarkProvingKey, MultiStarkVerifyingKey};
use openvm_stark_backend::prover::{
    AirProvingContext, CommittedTraceData, DeviceDataTransporter, DeviceMultiStarkProvingKey,
    ProvingContext, TraceCommitter,
};
use openvm_stark_backend::StarkEngine;
use serde_json::json;

use witness::{Trace, Witness};

/// OpenVM's default.
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

extern "C" {
    fn cudaHostRegister(memory: *mut c_void, size: usize, flags: u32) -> i32;
}

const fn setting(codeword: bool, stacked: bool, save_memory: bool) -> GpuProverConfig {
    GpuProverConfig {
        cache_rs_code_matrix: codeword,
        cache_stacked_matrix: stacked,
        zerocheck_save_memory: save_memory,
    }
}

/// Those that trade memory for time. The last needs the most.
const FAST: [GpuProverConfig; 4] = [
    setting(true, false, true),
    setting(true, false, false),
    setting(true, true, true),
    setting(true, true, false),
];

#[derive(Parser)]
#[command(about)]
struct Options {
    /// From `gpuprove-openvm --proving-key`
    key: PathBuf,
    witness: PathBuf,
    /// The number of timed proofs for each setting, after one that is not timed
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u16).range(1..))]
    proofs: u16,
}

type Cached = Vec<CommittedTraceData<GpuBackend>>;

struct Bench {
    engine: Engine,
    key: DeviceMultiStarkProvingKey<GpuBackend>,
    verifying_key: MultiStarkVerifyingKey<SC>,
    witness: Witness,
}

struct Sample {
    upload: f64,
    prove: f64,
    stages: stages::Seconds,
}

impl Bench {
    fn upload(&self, cells: &[F], height: usize) -> Result<DeviceMatrix<F>> {
        let buffer = cells.to_device_on(&self.engine.device().device_ctx)?;
        Ok(DeviceMatrix::new(Arc::new(buffer), height, cells.len() / height))
    }

    fn commit_cached(&self, trace: &Trace) -> Result<Cached> {
        let mut parts = Vec::new();
        for part in &trace.cached {
            let trace = self.upload(&self.witness.cached[part.clone()], trace.height)?;
            let (commitment, data) =
                TraceCommitter::<GpuBackend>::commit(self.engine.device(), &[&trace])?;
            parts.push(CommittedTraceData { commitment, trace, data: Arc::new(data) });
        }
        Ok(parts)
    }

    fn prove(&self, cached: &[Cached]) -> Result<Sample> {
        let start = Instant::now();
        let mut traces = Vec::new();
        for (trace, cached) in self.witness.traces.iter().zip(cached) {
            let common = self.upload(&self.witness.common[trace.common.clone()], trace.height)?;
            traces.push((
                trace.air,
                AirProvingContext::new(cached.clone(), common, trace.public.clone()),
            ));
        }
        self.engine.device().device_ctx.stream.synchronize()?;
        let upload = start.elapsed().as_secs_f64();
        let proof = self.engine.prove(&self.key, ProvingContext::new(traces))?;
        let prove = start.elapsed().as_secs_f64() - upload;
        self.engine.verify(&self.verifying_key, &proof)?;
        Ok(Sample { upload, prove, stages: stages::lap() })
    }

    /// Prints the median proof. The key and the cached parts stay on the device, as in OpenVM.
    fn time(&mut self, config: GpuProverConfig, proofs: u16, pinned: bool) -> Result<()> {
        *self.engine.device_mut().prover_config_mut() = config;
        let cached = self.witness.traces.iter().map(|trace| self.commit_cached(trace));
        let cached = cached.collect::<Result<Vec<_>>>()?;
        let first = self.prove(&cached)?;
        let mut samples = (0..proofs).map(|_| self.prove(&cached)).collect::<Result<Vec<_>>>()?;
        samples.sort_by(|a, b| a.upload.total_cmp(&b.upload));
        let upload = samples[samples.len() / 2].upload;
        samples.sort_by(|a, b| a.prove.total_cmp(&b.prove));
        let median = &samples[samples.len() / 2];
        let line = json!({
            "cache_rs_code_matrix": config.cache_rs_code_matrix,
            "cache_stacked_matrix": config.cache_stacked_matrix,
            "zerocheck_save_memory": config.zerocheck_save_memory,
            "pinned": pinned,
            "first": first.prove,
            "upload": upload,
            "prove": median.prove,
            "all": Vec::from_iter(samples.iter().map(|sample| sample.prove)),
            "stages": median.stages,
            "device_bytes": device_memory_used(),
        });
        println!("{line}");
        Ok(())
    }

    /// Upstream's pool never shrinks, so this has the effect of VPMM_PAGES. With room to spare it
    /// need not remap pages.
    fn grow_pool(&self, bytes: usize) {
        drop(DeviceBuffer::<u8>::with_capacity_on(bytes, &self.engine.device().device_ctx));
    }

    fn pin_witness(&mut self) -> Result<()> {
        let cells = &mut self.witness.common[..];
        // SAFETY: the range is that of a live vector, which is not resized again.
        let status = unsafe { cudaHostRegister(cells.as_mut_ptr().cast(), size_of_val(cells), 0) };
        ensure!(status == 0, "cudaHostRegister failed with {status}");
        Ok(())
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let start = Instant::now();
    let note = |step| eprintln!("{:.1} s: {step}", start.elapsed().as_secs_f64());
    note("reading");
    let host_key: MultiStarkProvingKey<SC> = read_serde(&options.key)?;
    let witness = read(&options.witness, |file| Witness::read(file.into_inner(), &host_key))?;
    stages::start();
    note("loading the key");
    let engine = Engine::new(host_key.params.clone());
    let key =
        DeviceDataTransporter::<SC, GpuBackend>::transport_pk_to_device(engine.device(), &host_key);
    let mut bench = Bench { engine, key, verifying_key: host_key.get_vk(), witness };

    // To save memory, upstream holds its sumchecks to what GKR took. Without interactions that is
    // nothing, and a proof crawls, so its own Keccak example turns the saving off.
    let may_save = host_key.per_air.iter().any(|air| air.vk.has_interaction());
    let mut defaults = *bench.engine.device().prover_config();
    defaults.zerocheck_save_memory &= may_save;

    note("proving");
    // The pool grows only as needed in these two, so the device's memory in use is their peak.
    bench.time(defaults, options.proofs, false)?;
    note("pinning the traces");
    bench.pin_witness()?;
    bench.time(FAST[FAST.len() - 1], 1, true)?;
    note("growing the pool");
    bench.grow_pool(device_memory_used() / 4 * 5);
    note("proving");
    let mut fast = FAST.into_iter().filter(|config| may_save || !config.zerocheck_save_memory);
    fast.try_for_each(|config| bench.time(config, options.proofs, true))
}
