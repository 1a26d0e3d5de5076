//! The props that players have spawned.

use dotbsp_plugin::component::direction;
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;
use std::collections::BTreeMap;

/// How many props one player may have at a time.
const LIMIT: usize = 16;
const REACH: f32 = 160.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Props {
    /// Each prop and its owner, oldest first.
    owned: Vec<(EntityId, EntityId)>,
    /// The spawner that each player chose last.
    chosen: BTreeMap<EntityId, Spawner>,
}

/// A prop of the map that players copy.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Spawner {
    /// Its number in the map.
    number: usize,
    /// The middle of its bounds, in its own space.
    middle: Vec3,
    half_size: Vec3,
}

impl Spawner {
    fn in_view_of(world: &dyn World, player: EntityId) -> Option<Self> {
        let entity = world.aim(player, REACH)?.entity?;
        if world.role(entity) != Some("prop_spawner") {
            return None;
        }
        let [low, high] = world.physical_shape(entity)?.bounds;
        Some(Self {
            number: world.number(entity)?,
            middle: low.midpoint(high),
            half_size: (high - low) / 2.0,
        })
    }
}

impl Props {
    /// Makes the spawner in view the player's choice. Returns false if they look at none.
    pub fn choose(&mut self, world: &dyn World, player: EntityId) -> bool {
        let Some(spawner) = Spawner::in_view_of(world, player) else {
            return false;
        };
        self.chosen.insert(player, spawner);
        true
    }

    /// Copies the player's chosen spawner at eye height: in front of them, or else behind them.
    pub fn spawn(&mut self, world: &mut dyn World, player: EntityId) {
        let Some(&spawner) = self.chosen.get(&player) else {
            return;
        };
        let Some(body) = world.body(player) else {
            return;
        };
        self.owned.retain(|&(prop, _)| world.is_alive(prop));
        let refuse = |world: &mut dyn World, why: &str| {
            world.announce(Event::of(Some(player), events::Refused::new(why.into())))
        };
        if self.count(player) >= LIMIT {
            return refuse(world, "the prop limit is reached");
        }
        let ahead = direction(body.view.with_x(0.0));
        let radius = spawner.half_size.truncate().length();
        let has_room = |way: &Vec3| {
            world
                .trace_line(
                    body.eyes,
                    body.eyes + *way * (2.0 * radius + 32.0),
                    &[player],
                )
                .is_none()
        };
        let Some(way) = [ahead, -ahead].into_iter().find(has_room) else {
            return refuse(world, "there is no room");
        };
        let centre = (body.eyes + way * (radius + 32.0))
            .with_z(body.eyes.z.max(body.origin.z + spawner.half_size.z + 4.0));
        if let Some(prop) = world.spawn_copy(spawner.number, Pose::at(centre - spawner.middle)) {
            self.owned.push((prop, player));
            world.set_key(prop, "targetname", "spawned_prop");
            world.set_fact(Some(prop), "owner", player.into());
            world.set_fact(Some(player), "props", Value::Int(self.count(player) as i32));
        }
    }

    pub fn clean_up(&mut self, world: &mut dyn World, player: EntityId) {
        for (prop, _) in self.owned.extract_if(.., |(_, owner)| *owner == player) {
            world.kill(prop);
        }
        world.set_fact(Some(player), "props", Value::None);
    }

    /// The owner of the oldest prop whose middle lies in a box.
    pub fn owner_within(&self, world: &dyn World, [low, high]: [Vec3; 2]) -> Option<EntityId> {
        let is_inside = |prop| {
            world
                .middle(prop)
                .is_some_and(|middle| middle.clamp(low, high) == middle)
        };
        self.owned
            .iter()
            .find(|(prop, _)| is_inside(*prop))
            .map(|(_, owner)| *owner)
    }

    fn count(&self, player: EntityId) -> usize {
        self.owned
            .iter()
            .filter(|(_, owner)| *owner == player)
            .count()
    }
}
