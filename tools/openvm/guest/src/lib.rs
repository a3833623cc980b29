//! Runs a RISC-V program in OpenVM, and gives each segment's traces.
//!
//! The VM is generic code that takes minutes to compile, so it has this crate to itself.

use anyhow::{anyhow, Result};
use openvm_circuit::arch::instructions::exe::VmExe;
use openvm_circuit::arch::{
    Executor, MeteredExecutor, PreflightExecutor, VirtualMachine, VmBuilder, VmExecutionConfig,
};
use openvm_cpu_backend::CpuBackend;
use openvm_keccak256_circuit::{Keccak256Rv32Config, Keccak256Rv32CpuBuilder};
use openvm_keccak256_transpiler::Keccak256TranspilerExtension;
use openvm_rv32im_circuit::{Rv32ImConfig, Rv32ImCpuBuilder};
use openvm_rv32im_transpiler::{
    Rv32ITranspilerExtension, Rv32IoTranspilerExtension, Rv32MTranspilerExtension,
};
use openvm_stark_backend::keygen::types::MultiStarkProvingKey;
use openvm_stark_backend::p3_field::PrimeCharacteristicRing;
use openvm_stark_backend::prover::ProvingContext;
use openvm_stark_backend::{StarkEngine, SystemParams};
use openvm_stark_sdk::config::baby_bear_poseidon2::{
    BabyBearPoseidon2Config as Config, BabyBearPoseidon2CpuEngine as Engine, F,
};
use openvm_transpiler::{
    elf::Elf, openvm_platform::memory::MEM_SIZE, transpiler::Transpiler, FromElf,
};

pub struct Guest {
    pub elf: Vec<u8>,
    /// What each of the program's reads gets.
    pub inputs: Vec<Vec<u8>>,
    /// Whether the VM has the Keccak-256 extension, besides RV32IM and I/O.
    pub keccak: bool,
    pub params: SystemParams,
    /// A segment ends where upstream expects its CPU prover to need so many bytes.
    pub segment_memory: usize,
    /// The most segments to give.
    pub segments: usize,
}

/// Takes the VM's key, a segment's number and its traces.
pub type Sink<'a> = dyn FnMut(&Key, usize, ProvingContext<CpuBackend<Config>>) -> Result<()> + 'a;

type Key = MultiStarkProvingKey<Config>;

impl Guest {
    pub fn run(&self, sink: &mut Sink) -> Result<()> {
        match self.keccak {
            true => self.run_in(Keccak256Rv32CpuBuilder, Keccak256Rv32Config::default(), sink),
            false => self.run_in(Rv32ImCpuBuilder, Rv32ImConfig::default(), sink),
        }
    }

    fn transpile(&self) -> Result<VmExe<F>> {
        let elf = Elf::decode(&self.elf, MEM_SIZE as u32).map_err(|fault| anyhow!("{fault:#}"))?;
        let mut transpiler = Transpiler::default()
            .with_extension(Rv32ITranspilerExtension)
            .with_extension(Rv32MTranspilerExtension)
            .with_extension(Rv32IoTranspilerExtension);
        if self.keccak {
            transpiler = transpiler.with_extension(Keccak256TranspilerExtension);
        }
        Ok(VmExe::from_elf(elf, transpiler)?)
    }

    fn run_in<B>(&self, builder: B, mut config: B::VmConfig, sink: &mut Sink) -> Result<()>
    where
        B: VmBuilder<Engine>,
        <B::VmConfig as VmExecutionConfig<F>>::Executor:
            Executor<F> + MeteredExecutor<F> + PreflightExecutor<F, B::RecordArena>,
    {
        let exe = self.transpile()?;
        let spell = |bytes: &Vec<u8>| bytes.iter().copied().map(F::from_u8).collect();
        let inputs: Vec<Vec<F>> = self.inputs.iter().map(spell).collect();
        config.as_mut().segmentation_max_memory = self.segment_memory;
        let engine = Engine::new(self.params.clone());
        let (mut vm, key) = VirtualMachine::new_with_keygen(engine, builder, config)?;

        let meter = vm.build_metered_ctx(&exe);
        let (segments, _) = vm.metered_interpreter(&exe)?.execute_metered(inputs.clone(), meter)?;

        vm.load_program(vm.commit_program_on_device(&exe.program));
        let mut interpreter = vm.preflight_interpreter(&exe)?;
        let mut state = vm.create_initial_state(&exe, inputs);
        for (number, segment) in segments.iter().enumerate().take(self.segments) {
            vm.transport_init_memory_to_device(&state.memory);
            let (steps, heights) = (Some(segment.num_insns), &segment.trace_heights);
            let run = vm.execute_preflight(&mut interpreter, state, steps, heights)?;
            state = run.to_state;
            sink(&key, number, vm.generate_proving_ctx(run.system_records, run.record_arenas)?)?;
        }
        Ok(())
    }
}
