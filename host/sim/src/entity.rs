//! What every entity has, and the table that holds them.

use crate::bodies::Body;
use crate::collide::Aabb;
use crate::components::Kind;
use crate::replicate::Playing;
use crate::wire::Link;
use crate::{Run, Tick};
use dotbsp_manifest::RenderMode;
use dotbsp_plugin::component::{EntityId, Instance, Place, Pose, Solidity, Value};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What delivery reads comes first.
#[derive(Clone, Serialize, Deserialize)]
#[repr(C)]
pub struct Entity {
    #[serde(skip)]
    pub(crate) kind: Option<Kind>,
    /// Taken out while it runs.
    #[serde(skip)]
    pub(crate) instance: Option<Box<dyn Instance>>,
    pub enabled: bool,
    pub(crate) is_dying: bool,
    /// In file order. An output's links fire from the last to the first.
    pub(crate) links: Vec<Link>,
    pub(crate) next_think: Option<Tick>,
    pub(crate) published: Option<Value>,
    /// Each watcher and the input that tells it of a change.
    pub(crate) watchers: Vec<(EntityId, String)>,
    pub id: EntityId,
    /// Its place in the manifest, or that of the template member that it was built from.
    pub source: Option<u32>,
    /// As searches see it, which `AddOutput` can change.
    pub class: String,
    /// Empty if it has none.
    pub name: String,
    pub pose: Pose,
    pub parent: Option<EntityId>,
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
    pub is_visible: bool,
    /// Which of its textures or skins is shown.
    pub frame: i32,
    pub solidity: Solidity,
    pub is_usable: bool,
    /// A plugin moves it by physics.
    pub is_loose: bool,
    /// The course that it follows.
    pub run: Option<Run>,
    pub team: i32,
    /// For an entity with no component: how often each input reached it, in lower case.
    pub received: BTreeMap<String, u64>,
    pub(crate) keys: Vec<(String, String)>,
    pub(crate) children: Vec<EntityId>,
    /// Its pose relative to its parent.
    pub(crate) offset: Pose,
    /// The angles that it was last given there, which may pass a full turn.
    pub(crate) angles: Vec3,
    /// The body that was in the way of its last step.
    pub(crate) blocker: Option<EntityId>,
    /// The volumes that it is in.
    pub(crate) touching: Vec<EntityId>,
    /// Each key whose name has been looked up, and what was found.
    pub(crate) bound: Vec<(String, EntityId)>,
    pub(crate) body: Option<Box<Body>>,
    /// What a client that joins must still be told of.
    pub(crate) effects: Vec<Arc<Playing>>,
    /// In the world, for an entity with brushes or a model.
    #[serde(skip)]
    pub(crate) bounds: Option<Aabb>,
}

impl Entity {
    /// As it now stands.
    pub fn key(&self, key: &str) -> Option<&str> {
        let pair = self
            .keys
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(key));
        pair.map(|(_, value)| value.as_str())
    }

    /// Its links as they now stand: output, target in lower case, input and delay.
    pub fn links(&self) -> impl Iterator<Item = (&str, &str, &str, f32)> {
        self.links.iter().map(|link| {
            (
                link.wire.output.as_str(),
                link.wire.target.as_str(),
                link.wire.input.as_str(),
                link.wire.delay,
            )
        })
    }

    /// The name of the component that runs it.
    pub fn component(&self) -> Option<&'static str> {
        Some(self.kind?.declaration.name)
    }

    /// What its component shows of its state.
    pub fn facts(&self) -> Vec<(Cow<'static, str>, Value)> {
        let own = self.instance.iter().flat_map(|instance| instance.facts());
        let published = self
            .published
            .clone()
            .filter(|value| !matches!(value, Value::Entity(_) | Value::None));
        own.chain(published.map(|value| ("value".into(), value)))
            .collect()
    }

    /// How its colour's alpha is used.
    pub fn render_mode(&self) -> RenderMode {
        RenderMode::numbered(self.key("rendermode").map_or(0, dotbsp_keys::int))
    }

    pub fn is_touching(&self, volume: EntityId) -> bool {
        self.touching.contains(&volume)
    }

    pub fn is_solid(&self) -> bool {
        matches!(self.solidity, Solidity::Solid | Solidity::Passable)
    }

    pub fn is_volume(&self) -> bool {
        matches!(self.solidity, Solidity::Volume | Solidity::VolumeForAll)
    }

    /// The angles that it was given, unless something has turned it since.
    pub(crate) fn place(&self) -> Place {
        let given = Pose::new(self.offset.origin, self.angles);
        let still_hold = [Vec3::X, Vec3::Y]
            .into_iter()
            .all(|axis| given.turn(axis).abs_diff_eq(self.offset.turn(axis), 1e-5));
        Place {
            origin: self.offset.origin,
            angles: if still_hold {
                self.angles
            } else {
                self.offset.angles()
            },
        }
    }

    /// Its name, or its class if it has none.
    pub fn label(&self) -> &str {
        if self.name.is_empty() {
            &self.class
        } else {
            &self.name
        }
    }
}

/// An id holds a serial number above the number of its slot, so ids sort by
/// creation, and one that has been freed never finds its slot's next entity.
/// A fork of the world shares each entity until one of the two changes it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Entities {
    slots: Vec<Option<(EntityId, Arc<Entity>)>>,
    vacant: Vec<u32>,
    created: u64,
    /// Those that may have changed, come or gone. It is kept only for replication.
    #[serde(skip)]
    changed: Option<BTreeSet<EntityId>>,
}

const SLOT_BITS: u32 = 24;

impl Entities {
    pub fn create(&mut self, source: Option<u32>, kind: Option<Kind>, pose: Pose) -> EntityId {
        let slot = self
            .vacant
            .pop()
            .map(|slot| slot as usize)
            .filter(|&slot| slot < self.slots.len())
            .unwrap_or_else(|| {
                self.slots.push(None);
                self.slots.len() - 1
            });
        self.created += 1;
        let id = EntityId(self.created << SLOT_BITS | slot as u64);
        self.slots[slot] = Some((
            id,
            Arc::new(Entity {
                id,
                source,
                class: String::new(),
                name: String::new(),
                pose,
                parent: None,
                colour: [255; 4],
                enabled: true,
                team: 0,
                received: BTreeMap::new(),
                keys: Vec::new(),
                links: Vec::new(),
                children: Vec::new(),
                offset: pose,
                is_visible: true,
                frame: 0,
                solidity: Solidity::Solid,
                is_usable: false,
                is_loose: false,
                run: None,
                angles: Vec3::ZERO,
                blocker: None,
                touching: Vec::new(),
                bound: Vec::new(),
                body: None,
                effects: Vec::new(),
                bounds: None,
                is_dying: false,
                next_think: None,
                published: None,
                watchers: Vec::new(),
                kind,
                instance: None,
            }),
        ));
        mark(&mut self.changed, id);
        id
    }

    pub fn get(&self, id: EntityId) -> Option<&Entity> {
        let (_, entity) = self
            .slots
            .get(slot(id))?
            .as_ref()
            .filter(|(held, _)| *held == id)?;
        Some(entity)
    }

    pub fn in_slot(&self, slot: u32) -> Option<&Entity> {
        Some(&self.slots.get(slot as usize)?.as_ref()?.1)
    }

    pub fn get_mut(&mut self, id: EntityId) -> Option<&mut Entity> {
        let (_, entity) = self
            .slots
            .get_mut(slot(id))?
            .as_mut()
            .filter(|(held, _)| *held == id)?;
        mark(&mut self.changed, id);
        Some(Arc::make_mut(entity))
    }

    pub fn remove(&mut self, id: EntityId) -> Option<Arc<Entity>> {
        let (_, entity) = self
            .slots
            .get_mut(slot(id))?
            .take_if(|(held, _)| *held == id)?;
        self.vacant.push(slot(id) as u32);
        mark(&mut self.changed, id);
        Some(entity)
    }

    /// At first every entity counts as changed.
    pub fn track_changes(&mut self) {
        if self.changed.is_none() {
            self.changed = Some(self.ids().into_iter().collect());
        }
    }

    pub fn stop_tracking(&mut self) {
        self.changed = None;
    }

    /// `None` if they are not tracked.
    pub fn take_changes(&mut self) -> Option<BTreeSet<EntityId>> {
        self.changed.as_mut().map(std::mem::take)
    }

    pub fn len(&self) -> usize {
        self.slots.len().saturating_sub(self.vacant.len())
    }

    /// How many there have ever been.
    pub fn created(&self) -> u64 {
        self.created
    }

    /// Oldest first.
    pub fn ids(&self) -> Vec<EntityId> {
        let mut ids: Vec<_> = self.slots.iter().flatten().map(|(id, _)| *id).collect();
        ids.sort_unstable();
        ids
    }
}

pub(crate) fn slot(id: EntityId) -> usize {
    (id.0 & ((1 << SLOT_BITS) - 1)) as usize
}

fn mark(changed: &mut Option<BTreeSet<EntityId>>, id: EntityId) {
    if let Some(changed) = changed {
        changed.insert(id);
    }
}
