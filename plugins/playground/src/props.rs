//! The props that players have spawned.

use crate::settings::PROPS_PER_PLAYER;
use dotbsp_plugin::component::{BodyState, direction};
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;
use std::collections::BTreeMap;

/// How far away a prop of the map can be copied from.
const REACH: f32 = 160.0;
/// No prop appears this near to a goal, on the level. It has to be got there.
pub const GOAL_MARGIN: f32 = 64.0;
/// Between a player's eyes and a new prop.
const GAP: f32 = 32.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Props {
    /// Each prop and its owner, oldest first.
    owned: Vec<(EntityId, EntityId)>,
    /// What each player chose last.
    chosen: BTreeMap<EntityId, Choice>,
}

#[derive(Clone, Serialize, Deserialize)]
enum Choice {
    /// Of the entity with this number in the map.
    Copy(usize),
    Model(String),
}

/// [`Props`] as version 1 saved them. A choice was an entity's number, with its middle and half its size.
#[derive(Deserialize)]
pub struct PropsV1 {
    owned: Vec<(EntityId, EntityId)>,
    chosen: BTreeMap<EntityId, (usize, Vec3, Vec3)>,
}

impl From<PropsV1> for Props {
    fn from(PropsV1 { owned, chosen }: PropsV1) -> Self {
        let chosen = chosen.into_iter();
        let chosen = chosen.map(|(player, (number, ..))| (player, Choice::Copy(number)));
        Self {
            owned,
            chosen: chosen.collect(),
        }
    }
}

impl Props {
    pub fn choose_model(&mut self, player: EntityId, model: &str) {
        self.chosen.insert(player, Choice::Model(model.to_owned()));
    }

    /// Makes the map's prop in view the player's choice. Returns false if they look at none.
    pub fn choose_in_view(&mut self, world: &dyn World, player: EntityId) -> bool {
        let Some(number) = spawner_in_view(world, player) else {
            return false;
        };
        self.chosen.insert(player, Choice::Copy(number));
        true
    }

    /// Spawns what a player chose last, or tells them why not.
    pub fn spawn(&mut self, world: &mut dyn World, player: EntityId, goals: &[[Vec3; 2]]) {
        let (Some(choice), Some(body)) = (self.chosen.get(&player), world.body(player)) else {
            return;
        };
        let outcome = if !body.is_alive {
            Err("the dead cannot build")
        } else if self.of(world, player).len() >= PROPS_PER_PLAYER.get(world) as usize {
            Err("the prop limit is reached")
        } else if goals
            .iter()
            .any(|&goal| level_distance(goal, body.origin) < GOAL_MARGIN)
        {
            Err("you are too near to the goal")
        } else {
            make(world, player, &body, choice)
        };
        match outcome {
            Ok(prop) => {
                self.owned.retain(|&(prop, _)| world.is_alive(prop));
                self.owned.push((prop, player));
                world.set_key(prop, "targetname", "spawned_prop");
                world.set_fact(Some(prop), "owner", player.into());
                self.publish_count(world, player);
            }
            Err(why) => world.announce(Event::of(Some(player), events::Refused::new(why.into()))),
        }
    }

    /// Removes a player's newest prop.
    pub fn undo(&mut self, world: &mut dyn World, player: EntityId) {
        match self.of(world, player).pop() {
            Some(prop) => world.kill(prop),
            None => return world.hint(player, "You have nothing to undo."),
        }
        self.publish_count(world, player);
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

    /// A player's props that are still there, oldest first.
    pub fn of(&self, world: &dyn World, player: EntityId) -> Vec<EntityId> {
        let own = self.owned.iter().filter(|(_, owner)| *owner == player);
        let props = own.map(|&(prop, _)| prop);
        props.filter(|&prop| world.is_alive(prop)).collect()
    }

    fn publish_count(&self, world: &mut dyn World, player: EntityId) {
        let count = self.of(world, player).len() as i32;
        world.set_fact(Some(player), "props", count.into());
    }
}

/// The number of the map's prop that a player could copy.
pub fn spawner_in_view(world: &dyn World, player: EntityId) -> Option<usize> {
    let entity = world.aim(player, REACH)?.entity?;
    if world.role(entity) != Some("prop_spawner") {
        return None;
    }
    world.number(entity)
}

pub fn level_distance([low, high]: [Vec3; 2], point: Vec3) -> f32 {
    (point - point.max(low).min(high)).truncate().length()
}

/// Makes a prop at eye height: in front of a player, or else behind them. Its size is known only once it exists.
fn make(
    world: &mut dyn World,
    player: EntityId,
    body: &BodyState,
    choice: &Choice,
) -> Result<EntityId, &'static str> {
    const NO_ROOM: &str = "there is no room";
    let at = Pose::at(body.eyes);
    let prop = match choice {
        Choice::Copy(number) => world.spawn_copy(*number, at),
        Choice::Model(model) => world.spawn_entity("prop_physics", &[("model", model)], at),
    };
    let prop = prop.ok_or(NO_ROOM)?;
    let Some([low, high]) = world.physical_shape(prop).map(|shape| shape.bounds) else {
        world.kill(prop);
        return Err("this map must be regenerated for that prop");
    };
    let half = (high - low) / 2.0;
    let radius = half.truncate().length();
    let has_room = |way: &Vec3| {
        let end = body.eyes + *way * (2.0 * radius + GAP);
        world.trace_line(body.eyes, end, &[player, prop]).is_none()
    };
    let ahead = direction(body.view.with_x(0.0));
    let Some(way) = [ahead, -ahead].into_iter().find(has_room) else {
        world.kill(prop);
        return Err(NO_ROOM);
    };
    let centre = body.eyes + way * (radius + GAP);
    let centre = centre.with_z(centre.z.max(body.origin.z + half.z + 4.0));
    let origin = centre - low.midpoint(high);
    world.set_pose(prop, Pose::at(origin));
    let angles = None;
    world.move_body(prop, Motion::Teleport { origin, angles });
    Ok(prop)
}
