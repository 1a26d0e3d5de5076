//! The props that players have spawned.

use dotbsp_plugin::component::direction;
use dotbsp_plugin::prelude::*;
use std::collections::BTreeMap;

/// For each player.
const LIMIT: usize = 16;
const REACH: f32 = 160.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Props {
    /// Each prop and its owner, oldest first.
    owned: Vec<(EntityId, EntityId)>,
    /// Each player's spawner, by its number in the map, with its middle and half its size.
    chosen: BTreeMap<EntityId, (usize, Vec3, Vec3)>,
}

impl Props {
    /// Says whether the player looks at a spawner, which is then theirs.
    pub fn choose(&mut self, world: &dyn World, player: EntityId) -> bool {
        let spawner = world
            .aim(player, REACH)
            .and_then(|hit| hit.entity)
            .filter(|&entity| world.role(entity) == Some("prop_spawner"));
        let choice = spawner.and_then(|spawner| {
            let [low, high] = world.physical_shape(spawner)?.bounds;
            Some((
                world.number(spawner)?,
                low.midpoint(high),
                (high - low) / 2.0,
            ))
        });
        self.chosen.extend(choice.map(|choice| (player, choice)));
        choice.is_some()
    }

    /// In front of the player, or else behind, at the height of their eyes.
    pub fn spawn(&mut self, world: &mut dyn World, player: EntityId) {
        let Some((&(number, middle, half), body)) =
            self.chosen.get(&player).zip(world.body(player))
        else {
            return;
        };
        self.owned.retain(|&(prop, _)| world.is_alive(prop));
        let refuse = |world: &mut dyn World, why: &str| {
            world.announce(Event::new("refused", Some(player)).with("why", why))
        };
        if self.count(player) >= LIMIT {
            return refuse(world, "the prop limit is reached");
        }
        let (ahead, radius) = (direction(body.view.with_x(0.0)), half.truncate().length());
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
            .with_z(body.eyes.z.max(body.origin.z + half.z + 4.0));
        if let Some(prop) = world.spawn_copy(number, Pose::at(centre - middle)) {
            self.owned.push((prop, player));
            world.set_key(prop, "targetname", "spawned_prop");
            world.set_fact(Some(prop), "owner", player.into());
            world.set_fact(Some(player), "props", Value::Int(self.count(player) as i32));
        }
    }

    pub fn clean_up(&mut self, world: &mut dyn World, player: EntityId) {
        self.owned
            .extract_if(.., |(_, owner)| *owner == player)
            .for_each(|(prop, _)| world.kill(prop));
        world.set_fact(Some(player), "props", Value::None);
    }

    /// Whose prop has its middle in a box.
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
