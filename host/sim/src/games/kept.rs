//! What a game keeps from one run of a map to the next.

use crate::Sim;
use crate::budget::KEPT_BYTES;
use dotbsp_plugin::component::Value;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What an entry counts for, beside its key and its text.
const ENTRY_BYTES: usize = 32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Kept {
    values: Arc<BTreeMap<String, Value>>,
    bytes: usize,
    /// How often a value has changed.
    changes: u64,
}

pub fn kept(sim: &Sim) -> &BTreeMap<String, Value> {
    &sim.games.state.kept.values
}

/// How often a kept value has changed.
pub fn kept_changes(sim: &Sim) -> u64 {
    sim.games.state.kept.changes
}

/// A value of [`Value::None`] forgets the key.
pub(crate) fn keep(sim: &mut Sim, key: &str, value: Value) {
    let kept = &mut sim.games.state.kept;
    let former = kept.values.get(key).unwrap_or(&Value::None);
    if *former == value {
        return;
    }
    let bytes = kept.bytes.saturating_sub(size(key, former)) + size(key, &value);
    let refusal = match &value {
        Value::Entity(_) => Some("an entity lasts only for one run".to_owned()),
        Value::Float(number) if !number.is_finite() => Some("it is not a number".to_owned()),
        Value::Vector(vector) if !vector.is_finite() => Some("it is not a number".to_owned()),
        _ if bytes > KEPT_BYTES => Some(format!("a game may keep {KEPT_BYTES} bytes for a map")),
        _ => None,
    };
    if let Some(why) = refusal {
        return sim.unhandled.add(&format!("keeping {key}"), &why);
    }
    let values = Arc::make_mut(&mut kept.values);
    match value {
        Value::None => values.remove(key),
        value => values.insert(key.to_owned(), value),
    };
    kept.bytes = bytes;
    kept.changes += 1;
}

fn size(key: &str, value: &Value) -> usize {
    match value {
        Value::None => 0,
        value => ENTRY_BYTES + key.len() + value.as_text().map_or(0, str::len),
    }
}
