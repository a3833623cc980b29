//! The two configurations of upstream's that gpuprove proves.

use std::io::Result;

use openvm_stark_backend::codec::{DecodableConfig, EncodableConfig};
use openvm_stark_backend::{FiatShamirTranscript, StarkProtocolConfig, SystemParams};
use openvm_stark_sdk::config::{baby_bear_bn254_poseidon2 as bn254, baby_bear_poseidon2 as native};

pub use bn254::BabyBearBn254Poseidon2Config as Bn254;
pub use native::{BabyBearPoseidon2Config as Poseidon2, F};

pub trait Config:
    StarkProtocolConfig<F = F, EF = native::EF> + EncodableConfig + DecodableConfig
{
    /// As a circuit's description spells it.
    const HASH: &str;
    type Transcript: FiatShamirTranscript<Self>;

    fn with(params: SystemParams) -> Self;
    fn transcript() -> Self::Transcript;
}

impl Config for Poseidon2 {
    const HASH: &str = "poseidon2";
    type Transcript = native::DuplexSponge;

    fn with(params: SystemParams) -> Self {
        Self::default_from_params(params)
    }

    fn transcript() -> Self::Transcript {
        native::default_duplex_sponge()
    }
}

impl Config for Bn254 {
    const HASH: &str = "poseidon2-bn254";
    type Transcript = bn254::Transcript;

    fn with(params: SystemParams) -> Self {
        Self::default_from_params(params)
    }

    fn transcript() -> Self::Transcript {
        bn254::default_transcript()
    }
}

/// Their bytes, as in a proof.
pub fn digest_bytes<C: Config>(digests: impl IntoIterator<Item = C::Digest>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    digests.into_iter().try_for_each(|digest| C::encode_digest(&digest, &mut bytes))?;
    Ok(bytes)
}
