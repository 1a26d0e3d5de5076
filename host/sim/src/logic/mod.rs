//! The room of logic: names, keys, links, the queue and its budgets, and calling components.

mod blame;
mod chains;
mod common;
mod component;
mod damage;
mod deliver;
mod keys;
mod links;
mod names;
mod queue;
mod shared_values;
mod template;
mod think;
mod wire;

pub use links::{fire_on_target, send_to_target};

pub(crate) use blame::{inherit_instigator, instigator_of, set_instigator};
pub(crate) use common::declaration as common_declaration;
pub(crate) use component::{
    call_hook, passes, prepare_component, restore_component, spawn_component,
};
pub(crate) use damage::{Blow, blame, deal_blow, deal_damage, forget_damage};
pub(crate) use deliver::drain_queue;
pub(crate) use keys::{bind, erase_name, find, find_parents, index_entity, remove_entity, set_key};
pub(crate) use links::{
    add_link, cancel_pending, clear_queue, fire, reserve_links, send, send_untraced,
};
pub(crate) use shared_values::{notify_watchers, set_shared_value, watch};
pub(crate) use template::{spawn_copy, spawn_members, take_members, take_template_originals};
pub(crate) use think::{run_thinks, think_in};
pub(crate) use wire::Word;

use crate::components::Kind;
use crate::{Sim, Tick, trace};
use dotbsp_plugin::component::{DamageReport, EntityId, Facts, Global, Instance, Stream, Value};
use dotbsp_plugin::map;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub(crate) struct Logic {
    queue: queue::Queue,
    /// An entry counts only if it is still its entity's `next_think`.
    thinks: BTreeMap<Tick, Vec<EntityId>>,
    globals: BTreeMap<String, Global>,
    /// By the template's place in the map.
    templates: Arc<BTreeMap<u32, template::Template>>,
    /// The number in the suffix of the last group that a template built.
    template_serial: u32,
    /// The id of the last link that was added.
    last_link: u32,
    /// How many inputs have reached an entity.
    delivered: u64,
    logic_random: Pcg32,
    ambient_random: Pcg32,
    #[serde(skip)]
    names: names::Index,
    #[serde(skip)]
    classes: names::Index,
    #[serde(skip)]
    chains: chains::Chains,
    #[serde(skip)]
    trace: Option<Vec<(trace::Line, TraceEnds)>>,
    /// The player behind the input that is being delivered.
    #[serde(skip)]
    instigator: Option<EntityId>,
}

/// This room's part of an entity. The fields that delivery reads come first.
#[derive(Clone, Default, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct EntityLogic {
    #[serde(skip)]
    kind: Option<Kind>,
    /// Its component's state, which is taken out while it runs.
    #[serde(skip)]
    instance: Option<Box<dyn Instance>>,
    /// In file order. An output's links fire from the last to the first.
    links: Vec<wire::Link>,
    next_think: Option<Tick>,
    shared_value: Option<Value>,
    /// Each watcher, and the input that it is sent when the shared value changes.
    watchers: Vec<(EntityId, String)>,
    keys: Vec<(String, String)>,
    /// Each key whose name has been looked up, and what was found.
    bound: Vec<(String, EntityId)>,
    /// The player behind the last input or damage that reached it.
    #[serde(default)]
    instigator: Option<EntityId>,
    #[serde(default)]
    last_damage: Option<Box<DamageReport>>,
}

pub fn globals(sim: &Sim) -> &BTreeMap<String, Global> {
    &sim.logic.globals
}

/// How many inputs have reached an entity.
pub fn delivered(sim: &Sim) -> u64 {
    sim.logic.delivered
}

/// From here on, each input that reaches an entity is kept for [`take_trace`].
pub fn start_trace(sim: &mut Sim) {
    sim.logic.trace.get_or_insert_default();
}

/// The caller and the receiver of a line of the trace.
pub type TraceEnds = (Option<EntityId>, EntityId);

pub fn take_trace(sim: &mut Sim) -> Vec<(trace::Line, TraceEnds)> {
    let lines = sim.logic.trace.as_mut();
    lines.map(std::mem::take).unwrap_or_default()
}

impl Logic {
    pub fn new(seed: u64) -> Self {
        Self {
            queue: Default::default(),
            thinks: BTreeMap::new(),
            globals: BTreeMap::new(),
            templates: Arc::default(),
            template_serial: 0,
            last_link: 0,
            delivered: 0,
            logic_random: random_stream(seed, 0),
            ambient_random: random_stream(seed, 1),
            names: Default::default(),
            classes: Default::default(),
            chains: Default::default(),
            trace: None,
            instigator: None,
        }
    }

    pub fn fork(&self) -> Self {
        Self {
            queue: self.queue.clone(),
            thinks: self.thinks.clone(),
            globals: self.globals.clone(),
            templates: self.templates.clone(),
            logic_random: self.logic_random.clone(),
            ambient_random: self.ambient_random.clone(),
            names: self.names.clone(),
            classes: self.classes.clone(),
            chains: Default::default(),
            trace: None,
            ..*self
        }
    }

    /// The entities of a class, oldest first. It may have a `*`.
    pub fn of_class(&self, class: &str) -> Vec<EntityId> {
        self.classes.find(class)
    }

    pub fn global(&self, name: &str) -> Option<Global> {
        self.globals.get(&name.to_ascii_lowercase()).copied()
    }

    pub fn set_global(&mut self, name: &str, global: Global) {
        self.globals.insert(name.to_ascii_lowercase(), global);
    }

    /// A number from 0 up to, but not including, 1.
    pub fn random(&mut self, stream: Stream) -> f32 {
        let generator = match stream {
            Stream::Logic => &mut self.logic_random,
            Stream::Ambient => &mut self.ambient_random,
        };
        (generator.next_u32() >> 8) as f32 / (1 << 24) as f32
    }
}

impl EntityLogic {
    pub fn new(kind: Option<Kind>) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }

    pub fn keys(&self) -> &[(String, String)] {
        &self.keys
    }

    pub fn key(&self, key: &str) -> Option<&str> {
        let mut keys = self.keys.iter();
        let (_, value) = keys.find(|(name, _)| name.eq_ignore_ascii_case(key))?;
        Some(value)
    }

    /// What [`bind`] found for a key.
    pub fn bound(&self, key: &str) -> Option<EntityId> {
        let (_, found) = self.bound.iter().find(|(known, _)| known == key)?;
        Some(*found)
    }

    pub fn links(&self) -> Vec<map::Link> {
        Vec::from_iter(self.wires().map(|wire| {
            map::Link {
                output: wire.output.clone(),
                target: wire.target.text.clone(),
                input: wire.input.clone(),
                param: wire
                    .param
                    .as_ref()
                    .map(Value::to_string)
                    .unwrap_or_default(),
                delay: wire.delay,
            }
        }))
    }

    /// Each link's output, target, input and delay.
    pub fn link_summaries(&self) -> impl Iterator<Item = (&str, &str, &str, f32)> {
        self.wires()
            .map(|wire| (&*wire.output, &*wire.target.text, &*wire.input, wire.delay))
    }

    /// The longest delay among an output's links; `None` if it has none.
    pub fn longest_delay(&self, output: &str) -> Option<f32> {
        let wires = self
            .wires()
            .filter(|wire| wire.output.eq_ignore_ascii_case(output));
        wires.map(|wire| wire.delay).reduce(f32::max)
    }

    pub fn last_damage(&self) -> Option<&DamageReport> {
        self.last_damage.as_deref()
    }

    /// Whether its component takes an input.
    pub fn has_input(&self, input: &str) -> bool {
        self.kind
            .is_some_and(|kind| kind.inputs.contains(&Word::of(input)))
    }

    pub fn next_think(&self) -> Option<Tick> {
        self.next_think
    }

    pub fn shared_value(&self) -> Option<&Value> {
        self.shared_value.as_ref()
    }

    pub fn component_name(&self) -> Option<&'static str> {
        Some(self.kind?.declaration.name)
    }

    /// Its component's state. `None` if it has none, or while that runs.
    pub fn instance(&self) -> Option<&dyn Instance> {
        self.instance.as_deref()
    }

    /// What its component shows of its state, and then its shared value.
    pub fn facts(&self) -> Facts {
        let mut facts = self.instance().map(Instance::facts).unwrap_or_default();
        match &self.shared_value {
            None | Some(Value::None | Value::Entity(_)) => {}
            Some(value) => facts.push(("value".into(), value.clone())),
        }
        facts
    }

    fn wires(&self) -> impl Iterator<Item = &wire::Wire> {
        self.links.iter().map(|link| &*link.wire)
    }
}

/// Neighbouring seeds are scrambled apart, and each stream has a sequence of its own.
fn random_stream(seed: u64, stream: u64) -> Pcg32 {
    let mut scrambler = Pcg32::seed_from_u64(seed);
    scrambler.advance(2 * stream);
    Pcg32::new(scrambler.next_u64(), stream)
}
