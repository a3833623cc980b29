//! Upstream's CPU prover, made to repeat itself, and its verifier.

use std::sync::{Arc, Mutex};

use anyhow::{anyhow, ensure, Context, Result};
use openvm_cpu_backend::{CpuBackend, CpuDevice};
use openvm_stark_backend::codec::{Decode, Encode};
use openvm_stark_backend::keygen::types::{MultiStarkProvingKey, MultiStarkVerifyingKey};
use openvm_stark_backend::p3_field::{PrimeCharacteristicRing, PrimeField32};
use openvm_stark_backend::proof::Proof;
use openvm_stark_backend::prover::{Coordinator, DeviceDataTransporter, Prover, ProvingContext};
use openvm_stark_backend::{verifier, FiatShamirTranscript};
use rayon::prelude::*;

use crate::config::digest_bytes;
use crate::{Bn254, Config, Poseidon2, F};

/// Witnesses are tried so many at a time, so that no thread runs far ahead.
const BATCH: u32 = 1 << 10;

/// Upstream's transcript, but it grinds for the smallest witness, and keeps a log: a line with
/// `o` or `s` for each value that is observed or sampled, and one with `d` for each digest.
#[derive(Clone)]
struct Transcript<C: Config> {
    sponge: C::Transcript,
    log: Arc<Mutex<String>>,
}

impl<C: Config> Transcript<C> {
    fn note(&self, kind: char, value: impl std::fmt::Display) {
        self.log.lock().unwrap().push_str(&format!("{kind} {value}\n"));
    }
}

impl<C: Config> FiatShamirTranscript<C> for Transcript<C> {
    fn observe(&mut self, value: F) {
        self.note('o', value);
        self.sponge.observe(value)
    }

    fn sample(&mut self) -> F {
        let value = self.sponge.sample();
        self.note('s', value);
        value
    }

    fn observe_commit(&mut self, digest: C::Digest) {
        let bytes = digest_bytes::<C>([digest]).unwrap();
        self.note('d', String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}"))));
        self.sponge.observe_commit(digest)
    }

    fn grind(&mut self, bits: usize) -> F {
        let works = |witness: &F| self.sponge.clone().check_witness(bits, *witness);
        let search = |from| (from..from + BATCH).into_par_iter().map(F::from_u32).find_first(works);
        let witness = (0..F::ORDER_U32).step_by(BATCH as usize).find_map(search).unwrap();
        assert!(self.check_witness(bits, witness));
        witness
    }
}

/// Returns the proof's bytes, and its transcript's log.
pub fn prove<C: Config>(
    key: &MultiStarkProvingKey<C>,
    context: ProvingContext<CpuBackend<C>>,
) -> Result<(Vec<u8>, String)> {
    let device = CpuDevice::new(C::with(key.params.clone()));
    let key = device.transport_pk_to_device(key);
    let log = Arc::default();
    let transcript = Transcript::<C> { sponge: C::transcript(), log: Arc::clone(&log) };
    let mut prover = Coordinator::<C, _, _, _>::new(CpuBackend::<C>::new(), device, transcript);
    let proof = prover.prove(&key, context)?.encode_to_vec()?;
    let log = log.lock().unwrap().clone();
    Ok((proof, log))
}

pub fn verify<C: Config>(key: &MultiStarkVerifyingKey<C>, proof: &[u8]) -> Result<()> {
    let proof = Proof::decode_from_bytes(proof).context("the proof is malformed")?;
    let config = C::with(key.inner.params.clone());
    verifier::verify(&config, key, &proof, &mut C::transcript()).context("the proof is invalid")
}

fn parse_key<C: Config>(bytes: &[u8]) -> Result<MultiStarkVerifyingKey<C>> {
    let (key, rest) = postcard::take_from_bytes(bytes)?;
    ensure!(rest.is_empty());
    Ok(key)
}

/// The same for a key in postcard. That does not name its hash, but parses only with its own.
pub fn verify_bytes(key: &[u8], proof: &[u8]) -> Result<()> {
    match (parse_key::<Poseidon2>(key), parse_key::<Bn254>(key)) {
        (Ok(key), _) => verify(&key, proof),
        (_, Ok(key)) => verify(&key, proof),
        _ => Err(anyhow!("the key is not a MultiStarkVerifyingKey in postcard")),
    }
}
