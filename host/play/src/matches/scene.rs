//! What there is to notice in a tick. It is gathered once, and each bot's senses take their share.

use super::clutter::Clutter;
use super::ears::Sound;
use crate::hazards::{ends_of_beam, pieces_between};
use crate::nature::is_a_harmful_beam;
use dotbsp_plugin::component::EntityId;
use dotbsp_plugin::game::Blow;
use dotbsp_sim::collide::Aabb;
use dotbsp_world::{Looks as _, Services, Space as _, World};
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Scene {
    /// Pickups, loose props, and whatever else has a role or an appearance.
    pub things: Vec<EntityId>,
    /// The beams that can hurt, and boxes along those that are on.
    beams: Vec<EntityId>,
    pub beam_boxes: Vec<Aabb>,
    pub clutter: Clutter,
    pub sounds: Vec<Sound>,
    pub blows: Vec<Blow>,
    healths: BTreeMap<EntityId, i32>,
}

impl Scene {
    pub fn keep_up(&mut self, world: &World, sounds: Vec<Sound>) {
        self.sounds = sounds;
        self.blows.clear();
        for &player in world.players() {
            let health = world.body(player).map_or(0, |body| body.health);
            if self.healths.insert(player, health) > Some(health)
                && let Some(report) = world.last_damage(player)
                && let Some(attacker) = <dyn Services>::assailant(world, &report.damage)
            {
                self.blows.push(Blow::new(attacker, player));
            }
        }
        if <dyn Services>::is_every(world, 0.5) {
            self.healths
                .retain(|player, _| world.players().contains(player));
            let entities = world.entities().into_iter().filter(|entity| {
                let has_a_part =
                    world.role(entity.id).is_some() && (entity.is_solid() || entity.is_usable);
                let is_a_pickup = entity.component() == Some("pickup");
                let is_a_figure =
                    world.appearance(entity.id).is_some() && world.body(entity.id).is_none();
                entity.enabled
                    && entity.is_visible
                    && (has_a_part || is_a_pickup || is_a_figure || entity.is_loose)
            });
            self.things = entities.map(|entity| entity.id).collect();
            let beams = world
                .entities()
                .into_iter()
                .filter(|it| is_a_harmful_beam(it));
            self.clutter = Clutter::of(world);
            self.beams = beams.map(|beam| beam.id).collect();
        }
        if <dyn Services>::is_every(world, 0.1) {
            let beams = self.beams.iter().filter_map(|&id| world.entity(id));
            let ends = beams
                .filter(|beam| beam.enabled)
                .filter_map(|beam| ends_of_beam(world, beam));
            let pieces = ends.flat_map(|ends| pieces_between(world, ends, world.players()));
            self.beam_boxes = pieces.map(|piece| piece.bounds).collect();
        }
    }
}
