//! Reads a witness of gpuprove's back into upstream's values.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use anyhow::{ensure, Context, Result};
use openvm_cuda_backend::prelude::{F, SC};
use openvm_stark_backend::keygen::types::MultiStarkProvingKey;
use openvm_stark_backend::p3_field::{PrimeCharacteristicRing, PrimeField32};
use rayon::prelude::*;

const ENTRY: usize = 64;
const MAX_SECTIONS: usize = 64;
const CHUNK: usize = 1 << 16;

/// Its parts are ranges of the witness's cells.
pub struct Trace {
    pub air: usize,
    pub height: usize,
    pub common: Range<usize>,
    pub cached: Vec<Range<usize>>,
    pub public: Vec<F>,
}

pub struct Witness {
    pub common: Vec<F>,
    pub cached: Vec<F>,
    pub traces: Vec<Trace>,
}

/// Checksums are not read: the verifier judges what is proved.
struct Sections {
    file: File,
    places: HashMap<String, Range<u64>>,
}

impl Sections {
    fn open(mut file: File) -> Result<Self> {
        let mut entry = [0; ENTRY];
        file.read_exact(&mut entry)?;
        let count = u32::from_le_bytes(entry[12..16].try_into()?) as usize;
        let known = entry.starts_with(b"gpuprove") && entry[16..].starts_with(b"witness\0");
        ensure!(known && count <= MAX_SECTIONS, "it is not an uncompressed witness");
        let mut places = HashMap::new();
        for _ in 0..count {
            file.read_exact(&mut entry)?;
            let name = str::from_utf8(&entry[..40])?.trim_end_matches('\0');
            let [start, size] =
                [40, 48].map(|at| u64::from_le_bytes(entry[at..][..8].try_into().unwrap()));
            ensure!(start.saturating_add(size) <= file.metadata()?.len(), "it is cut short");
            places.insert(name.to_owned(), start..start + size);
        }
        Ok(Self { file, places })
    }

    fn elements(&self, name: &str) -> Result<Vec<F>> {
        let place = self.places.get(name).with_context(|| format!("it lacks the section {name}"));
        let Range { start, end } = *place?;
        let mut values = F::zero_vec((end - start) as usize / 4);
        values.par_chunks_mut(CHUNK).enumerate().try_for_each(|(i, chunk)| {
            let mut bytes = vec![0; 4 * chunk.len()];
            self.file.read_exact_at(&mut bytes, start + (4 * CHUNK * i) as u64)?;
            let words = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
            chunk.iter_mut().zip(words).for_each(|(value, word)| *value = F::from_u32(word));
            anyhow::Ok(())
        })?;
        Ok(values)
    }
}

fn take(used: &mut usize, count: usize) -> Range<usize> {
    *used += count;
    *used - count..*used
}

impl Witness {
    pub fn read(file: File, key: &MultiStarkProvingKey<SC>) -> Result<Self> {
        let sections = Sections::open(file)?;
        let hash = key.vk_pre_hash;
        ensure!(sections.elements("circuit")? == hash, "it belongs to another key");
        let mut public = sections.elements("public")?.into_iter();
        let mut traces = Vec::new();
        for (air, (height, own)) in
            sections.elements("heights")?.iter().zip(&key.per_air).enumerate()
        {
            let height = height.as_canonical_u32() as usize;
            if height > 0 {
                let public = public.by_ref().take(own.vk.params.num_public_values).collect();
                traces.push(Trace { air, height, common: 0..0, cached: Vec::new(), public });
            }
        }
        traces.sort_by_key(|trace| Reverse(trace.height));
        let (mut common_used, mut cached_used) = (0, 0);
        for trace in &mut traces {
            let (widths, height) = (&key.per_air[trace.air].vk.params.width, trace.height);
            trace.common = take(&mut common_used, widths.common_main * height);
            trace
                .cached
                .extend(widths.cached_mains.iter().map(|w| take(&mut cached_used, w * height)));
        }
        let (common, cached) = (sections.elements("common")?, sections.elements("cached")?);
        ensure!((common.len(), cached.len()) == (common_used, cached_used), "its sizes disagree");
        Ok(Self { common, cached, traces })
    }
}
