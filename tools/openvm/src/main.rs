//! Exports test circuits and the segments of RISC-V programs, and runs upstream's CPU prover and
//! verifier on them.

#[cfg(feature = "vm")]
mod run;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};
use clap::{value_parser, Args, Parser};
use gpuprove_export::files::{make_folder, write, write_bincode};
use gpuprove_openvm::cases::{Case, Instance, Preset, Set, CASES};
use gpuprove_openvm::{upstream, write_circuit, write_witness, Bn254, Config, Poseidon2};
use openvm_cpu_backend::CpuBackend;
use openvm_stark_backend::keygen::types::MultiStarkProvingKey;
use openvm_stark_backend::prover::ProvingContext;

/// Of a frame, and of the skippable one that starts gpuprove's keys and proofs.
const ZSTD_MAGICS: [u32; 2] = [0xFD2FB528, 0x184D2A57];

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Print the names of the test circuits
    List,
    /// Write a test circuit's NAME.circuit, NAME.witness and NAME.vk.bin
    Export(Export),
    /// Run a RISC-V program, and write NAME.circuit, NAME.vk.bin and each segment's NAME-N.witness
    #[cfg(feature = "vm")]
    Run(run::Options),
    /// Run upstream's verifier on a key in postcard and a proof, as `zstd -dc` gives them
    Verify { key: PathBuf, proof: PathBuf },
}

#[derive(Args)]
struct Export {
    #[arg(value_parser = find_case)]
    circuit: Case,
    #[command(flatten)]
    output: Output,
    /// Take one of upstream's presets in place of the circuit's small parameters
    #[arg(long)]
    params: Option<Preset>,
    /// Give the tallest trace 2^K rows
    #[arg(long, value_name = "K", value_parser = value_parser!(u8).range(..=24))]
    log_n: Option<u8>,
    /// Choose other inputs for Keccak, or other random AIRs
    #[arg(long)]
    seed: Option<u64>,
}

#[derive(Args)]
struct Output {
    folder: PathBuf,
    /// Start the files' names with this
    #[arg(long)]
    name: Option<String>,
    /// Also write the proof of upstream's CPU prover, with the smallest grinding witnesses
    #[arg(long)]
    prove: bool,
    /// Also write the log of that proof's transcript
    #[arg(long, requires = "prove")]
    transcript: bool,
    /// Also write upstream's proving key, in bincode
    #[arg(long)]
    proving_key: bool,
}

fn find_case(name: &str) -> Result<Case> {
    CASES.iter().copied().find(|case| case.name == name).context("`list` prints the circuits")
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

impl Output {
    fn path(&self, name: &str, ending: &str) -> PathBuf {
        self.folder.join(format!("{name}.{ending}"))
    }

    fn put(&self, name: &str, ending: &str, bytes: &[u8]) -> Result<()> {
        write(&self.path(name, ending), |out| Ok(out.write_all(bytes)?))
    }

    fn key<C: Config>(&self, name: &str, key: &MultiStarkProvingKey<C>) -> Result<()> {
        make_folder(&self.folder)?;
        write(&self.path(name, "circuit"), |out| Ok(write_circuit(key, out)?))?;
        if self.proving_key {
            write_bincode(&self.path(name, "pk.bin"), key)?;
        }
        self.put(name, "vk.bin", &postcard::to_allocvec(&key.get_vk())?)
    }

    fn traces<C: Config>(
        &self,
        name: &str,
        key: &MultiStarkProvingKey<C>,
        context: ProvingContext<CpuBackend<C>>,
    ) -> Result<()> {
        write(&self.path(name, "witness"), |out| Ok(write_witness(key, &context, out)?))?;
        if !self.prove {
            return Ok(());
        }
        let (proof, log) = upstream::prove(key, context).context("upstream's prover failed")?;
        upstream::verify(&key.get_vk(), &proof).context("upstream rejects its own proof")?;
        if self.transcript {
            self.put(name, "transcript", log.as_bytes())?;
        }
        self.put(name, "proof.bin", &proof)
    }
}

fn export_as<C: Config>(case: Case, output: &Output) -> Result<()> {
    let params = case.set.params();
    let most = params.log_stacked_height();
    ensure!(case.log_height <= most, "these parameters allow at most 2^{most} rows");
    let Instance { key, context } =
        case.fixture.build(&C::with(params), case.log_height, case.seed)?;
    let name = output.name.as_deref().unwrap_or(case.name);
    output.key(name, &key)?;
    output.traces(name, &key, context)
}

fn export(Export { circuit: mut case, output, params, log_n, seed }: Export) -> Result<()> {
    if let Some(preset) = params {
        (case.set, case.bn254) = (Set::Whole(preset), preset == Preset::Root);
    }
    case.log_height = log_n.map_or(case.log_height, usize::from);
    case.seed = seed.unwrap_or(case.seed);
    match case.bn254 {
        true => export_as::<Bn254>(case, &output),
        false => export_as::<Poseidon2>(case, &output),
    }
}

fn verify(key: &Path, proof: &Path) -> Result<()> {
    let read = |path: &Path| {
        let bytes = read_bytes(path)?;
        let packed = ZSTD_MAGICS.iter().any(|magic| bytes.starts_with(&magic.to_le_bytes()));
        ensure!(!packed, "{} is compressed; unpack it with `zstd -dc`", path.display());
        Ok(bytes)
    };
    upstream::verify_bytes(&read(key)?, &read(proof)?)
        .with_context(|| format!("cannot verify {} with {}", proof.display(), key.display()))
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::List => CASES.iter().for_each(|case| println!("{}", case.name)),
        Command::Export(options) => export(options)?,
        #[cfg(feature = "vm")]
        Command::Run(options) => run::run(options)?,
        Command::Verify { key, proof } => verify(&key, &proof)?,
    }
    Ok(())
}
