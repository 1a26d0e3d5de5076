//! The traps of a round: what the activator is told of each, and whom a sprung one has killed.

use crate::wiring::{Switch, distance_to};
use crate::{ACTIVATOR, RUNNERS};
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many of a trap's parts are kept.
const MOST_PARTS: usize = 16;
/// A death within so many seconds of a trap's first effect, and this near to it or below, is its doing.
const DEADLY_SECONDS: f32 = 8.0;
const DEADLY_REACH: f32 = 160.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Traps {
    /// Forks of the world share them.
    all: Arc<Vec<Trap>>,
    /// By its button: who has last sprung a trap, and when.
    sprung: BTreeMap<EntityId, (Option<EntityId>, f64)>,
}

#[derive(Serialize, Deserialize)]
pub struct Trap {
    pub button: EntityId,
    /// The seconds from a press to its first effect.
    pub delay: f32,
    /// The bounds of what it sets off.
    parts: Vec<[Vec3; 2]>,
}

impl Traps {
    /// Gives each button the facts `trap` and `does`, and each trap's a prompt.
    pub fn set_up(world: &mut dyn World, buttons: &[Switch]) -> Self {
        let by_number = BTreeMap::from_iter(buttons.iter().map(|it| (it.number, it)));
        let mut all = Vec::new();
        for site in world.sites("button") {
            let Some(button) = site.entity else { continue };
            let Some(switch) = world.number(button).and_then(|it| by_number.get(&it)) else {
                continue;
            };
            world.set_fact(Some(button), "trap", switch.is_trap().into());
            world.set_fact(Some(button), "does", switch.inputs().as_str().into());
            let Some(first) = switch.dangers().next() else {
                continue;
            };
            let prompt = format!("Press E: this {}", switch.deeds());
            world.set_prompt(button, ACTIVATOR.into(), Some(&prompt));
            let parts = switch.dangers().take(MOST_PARTS).map(|it| it.bounds);
            all.push(Trap {
                button,
                delay: first.delay,
                parts: parts.collect(),
            });
        }
        Self {
            all: Arc::new(all),
            sprung: BTreeMap::new(),
        }
    }

    pub fn unsprung(&self) -> impl Iterator<Item = &Trap> {
        let all = self.all.iter();
        all.filter(|trap| !self.sprung.contains_key(&trap.button))
    }

    /// For any button that has been pressed.
    pub fn spring(&mut self, world: &mut dyn World, button: EntityId, by: Option<EntityId>) {
        if world.fact(Some(button), "trap") != true.into() {
            return;
        }
        self.sprung.insert(button, (by, world.time()));
        let does = world.fact(Some(button), "does").to_string();
        world.announce(Event::of(None, events::Trap::new(by, does)));
        if Value::from(world.key(button, "wait")).as_float() < Some(0.0) {
            world.set_prompt(button, ACTIVATOR.into(), Some("This trap has been used"));
        }
    }

    /// The host follows a trap's inputs to the damage that they do. It cannot know of a runner who
    /// has fallen, or been thrown, into a hazard that was there all along.
    pub fn blame_for_death(&self, world: &mut dyn World, runner: EntityId) {
        let Some(place) = world.middle(runner) else {
            return;
        };
        if !RUNNERS.has(world, runner) || world.killer(runner).is_some() {
            return;
        }
        let culprit = self.all.iter().find_map(|trap| {
            let &(by, time) = self.sprung.get(&trap.button)?;
            let seconds = (world.time() - time) as f32 - trap.delay;
            let is_near = |&[low, high]: &[Vec3; 2]| {
                distance_to([low.with_z(f32::MIN), high], place) <= DEADLY_REACH
            };
            let was_deadly = (0.0..=DEADLY_SECONDS).contains(&seconds);
            by.filter(|&by| {
                was_deadly && ACTIVATOR.has(world, by) && trap.parts.iter().any(is_near)
            })
        });
        if let Some(activator) = culprit {
            world.blame(runner, activator);
        }
    }
}

impl Trap {
    pub fn distance_to(&self, place: Vec3) -> f32 {
        let distances = self.parts.iter().map(|&part| distance_to(part, place));
        distances.fold(f32::INFINITY, f32::min)
    }

    /// The middle of its first part.
    pub fn place(&self) -> Vec3 {
        let first = self.parts.first();
        first.map_or(Vec3::ZERO, |[low, high]| low.midpoint(*high))
    }
}
