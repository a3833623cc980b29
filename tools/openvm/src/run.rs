//! The command that runs a RISC-V program.

use std::path::PathBuf;

use anyhow::{ensure, Context, Result};
use clap::{value_parser, Args};
use gpuprove_openvm::cases::Preset;
use gpuprove_openvm_guest::Guest;

use crate::{read_bytes, Output};

#[derive(Args)]
pub struct Options {
    /// An ELF file that was built for OpenVM
    program: PathBuf,
    #[command(flatten)]
    output: Output,
    /// The bytes that the program's next read gets; may be repeated
    #[arg(long, value_name = "FILE")]
    input: Vec<PathBuf>,
    /// Give the VM the Keccak-256 extension
    #[arg(long)]
    keccak: bool,
    #[arg(long, default_value = "app")]
    params: Preset,
    /// End a segment where upstream expects its CPU prover to need so many MiB
    #[arg(long, value_name = "MIB", default_value_t = 15 << 10)]
    segment_memory: u32,
    /// Write only the first N segments
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    segments: Option<u32>,
}

pub fn run(options: Options) -> Result<()> {
    let Options { program, output, .. } = &options;
    ensure!(options.params != Preset::Root, "programs are proved with BabyBear's hash, not root's");
    let guest = Guest {
        elf: read_bytes(program)?,
        inputs: options.input.iter().map(|path| read_bytes(path)).collect::<Result<_>>()?,
        keccak: options.keccak,
        params: options.params.params(),
        segment_memory: (options.segment_memory as usize) << 20,
        segments: options.segments.map_or(usize::MAX, |count| count as usize),
    };
    let stem = program.file_stem().unwrap_or_default().to_string_lossy();
    let name = output.name.as_deref().unwrap_or(&stem);
    guest
        .run(&mut |key, number, context| {
            if number == 0 {
                output.key(name, key)?;
            }
            output.traces(&format!("{name}-{number}"), key, context)
        })
        .with_context(|| format!("cannot export {}", program.display()))
}
