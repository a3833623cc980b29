//! Times the prover's stages by upstream's own spans. Each ends with a wait for the device.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Mutex;
use std::time::Instant;

use tracing::span::{Attributes, Id};
use tracing::{Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, Registry};

/// Upstream's names, and ours.
const STAGES: [(&str, &str); 6] = [
    ("prover.main_trace_commit", "commit"),
    ("prover.rap_constraints.logup_gkr", "gkr"),
    ("prover.rap_constraints.round0", "round 0"),
    ("prover.rap_constraints.mle_rounds", "later rounds"),
    ("prover.openings.stacked_reduction", "stacking"),
    ("prover.openings.whir", "whir"),
];

pub type Seconds = BTreeMap<&'static str, f64>;

static SECONDS: Mutex<Seconds> = Mutex::new(Seconds::new());

struct Clock;

fn stage(span: &Metadata) -> Option<&'static str> {
    STAGES.iter().find(|(name, _)| *name == span.name()).map(|(_, stage)| *stage)
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Clock {
    fn enabled(&self, span: &Metadata, _: Context<S>) -> bool {
        stage(span).is_some()
    }

    fn on_new_span(&self, _: &Attributes, id: &Id, context: Context<S>) {
        context.span(id).unwrap().extensions_mut().insert(Instant::now());
    }

    fn on_close(&self, id: Id, context: Context<S>) {
        let span = context.span(&id).unwrap();
        let seconds = span.extensions().get::<Instant>().unwrap().elapsed().as_secs_f64();
        *SECONDS.lock().unwrap().entry(stage(span.metadata()).unwrap()).or_default() += seconds;
    }
}

pub fn start() {
    tracing::subscriber::set_global_default(Registry::default().with(Clock)).unwrap();
}

/// Each stage's time since the last call.
pub fn lap() -> Seconds {
    take(&mut SECONDS.lock().unwrap())
}
