//! The circuit file.

use std::io::{Error, Result, Write};

use gpuprove_export::{refusal, Container};
use openvm_stark_backend::keygen::types::{MultiStarkProvingKey, StarkProvingKey};
use serde_json::{json, Value};

use crate::config::digest_bytes;
use crate::graph::Graphs;
use crate::trace::join;
use crate::{Config, SCHEME};

fn describe_air<C: Config>(air: &StarkProvingKey<C>, l_skip: usize) -> Value {
    let (params, graph) = (&air.vk.params, &air.vk.symbolic_constraints);
    let mut description = json!({
        "name": air.air_name,
        "required": air.vk.is_required,
        "common": params.width.common_main,
        "preprocessed": params.width.preprocessed.unwrap_or(0),
        "cached": params.width.cached_mains,
        "public_values": params.num_public_values,
        "rotates": params.need_rot,
        "degree": air.vk.max_constraint_degree,
        "nodes": graph.constraints.nodes.len(),
        "terms": graph.constraints.constraint_idx.len(),
        "interactions": graph.interactions.len(),
    });
    if let Some(preprocessed) = &air.vk.preprocessed_data {
        description["log_height"] = json!(preprocessed.hypercube_dim + l_skip as isize);
    }
    description
}

fn describe<C: Config>(key: &MultiStarkProvingKey<C>) -> Value {
    let (params, whir) = (&key.params, &key.params.whir);
    json!({
        "hash": C::HASH,
        "l_skip": params.l_skip,
        "n_stack": params.n_stack,
        "w_stack": params.w_stack,
        "log_blowup": params.log_blowup,
        "max_constraint_degree": params.max_constraint_degree,
        "k_whir": whir.k,
        "queries": Vec::from_iter(whir.rounds.iter().map(|round| round.num_queries)),
        "logup_pow_bits": params.logup.pow_bits,
        "mu_pow_bits": whir.mu_pow_bits,
        "folding_pow_bits": whir.folding_pow_bits,
        "query_pow_bits": whir.query_phase_pow_bits,
        "airs": Vec::from_iter(key.per_air.iter().map(|air| describe_air(air, params.l_skip))),
        "limits": key.trace_height_constraints,
    })
}

pub fn write_circuit<C: Config>(key: &MultiStarkProvingKey<C>, out: impl Write) -> Result<()> {
    let mut graphs = Graphs::default();
    for (id, air) in key.per_air.iter().enumerate() {
        let name = |fault| refusal(format!("AIR {id} ({}): {fault}", air.air_name));
        graphs.add_air(&air.vk).map_err(name)?;
    }
    let roots =
        key.per_air.iter().filter_map(|air| Some(air.vk.preprocessed_data.as_ref()?.commit));
    let parts = key.per_air.iter().filter_map(|air| air.preprocessed_data.as_ref());
    let parts = Vec::from_iter(parts.map(|part| part.mat_view(0).to_matrix()));
    let cells = join(&Vec::from_iter(&parts));

    let mut file = Container::default();
    file.bytes("description", describe(key).to_string());
    graphs.store(&mut file);
    file.bytes("digests", digest_bytes::<C>([key.vk_pre_hash].into_iter().chain(roots))?);
    file.borrow("preprocessed", bytemuck::cast_slice(&cells));
    file.bytes("key", postcard::to_allocvec(&key.get_vk()).map_err(Error::other)?);
    file.write(out, "circuit", SCHEME).map(drop)
}
