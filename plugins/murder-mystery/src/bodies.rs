//! The bodies of the dead. Searching one tells everyone who that was, and what.

use crate::role::{PLAIN_CLOTHES, Role};
use dotbsp_plugin::component::{Posture, direction};
use dotbsp_plugin::prelude::*;

const REACH: f32 = 110.0;
/// The cosine of 45 degrees: how near the middle of the view a body must be.
const IN_VIEW: f32 = 0.7;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bodies(Vec<Body>);

#[derive(Clone, Serialize, Deserialize)]
struct Body {
    entity: EntityId,
    player: EntityId,
    name: String,
    role: Role,
    killer: Option<EntityId>,
    /// The title of what killed them, if that was a weapon.
    weapon: Option<String>,
    is_identified: bool,
}

impl Bodies {
    pub fn lay_down(&mut self, world: &mut dyn World, player: EntityId, role: Role) {
        let state = world.body(player).unwrap_or_default();
        let pose = Pose::new(state.origin + Vec3::Z * 8.0, Vec3::Y * state.view.y);
        let Some(entity) = world.spawn_entity("info_target", &[("targetname", "body")], pose)
        else {
            return;
        };
        dress(world, entity, PLAIN_CLOTHES);
        world.throw(entity, Vec3::ZERO, None);
        let weapon = world.last_damage(player).and_then(|report| report.weapon);
        self.0.push(Body {
            entity,
            player,
            name: world.player_name(player),
            role,
            killer: world.killer(player),
            weapon: weapon.and_then(|name| Some(world.weapon(&name)?.title)),
            is_identified: false,
        });
    }

    /// Identifies the body that a player looks at. Returns false if there is none to identify.
    pub fn search(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        let mut in_view = self.0.iter_mut().filter(|it| it.is_in_view(world, player));
        let Some(body) = in_view.find(|body| !body.is_identified) else {
            return false;
        };
        body.is_identified = true;
        dress(world, body.entity, body.role.faction().colour);
        world.set_fact(Some(body.entity), "identified", body.name.as_str().into());
        let finder = world.player_name(player);
        world.feed(Audience::All, format!("{finder} found {}", body.finding()));
        true
    }

    /// What a player reads on the body that they look at.
    pub fn prompt(&self, world: &dyn World, player: EntityId) -> Option<String> {
        let in_view = self.0.iter().filter(|body| body.is_in_view(world, player));
        let body = in_view.min_by_key(|body| body.is_identified)?;
        Some(if body.is_identified {
            format!("This is {}", body.finding())
        } else {
            "Press E to identify this body".to_owned()
        })
    }

    pub fn is_unidentified(&self, entity: EntityId) -> bool {
        let mut bodies = self.0.iter();
        bodies.any(|body| body.entity == entity && !body.is_identified)
    }

    pub fn has_been_found(&self, player: EntityId) -> bool {
        let mut bodies = self.0.iter();
        bodies.any(|body| body.player == player && body.is_identified)
    }

    /// Killing an enemy earns a point, and killing a friend costs one. Before the round's end, that
    /// would give the killers away.
    pub fn award_points(&self, world: &dyn World, scores: &mut Scores) {
        for body in &self.0 {
            if let Some(killer) = body.killer
                && let Some(role) = Role::of(world, killer)
            {
                let are_enemies = (role == Role::Traitor) != (body.role == Role::Traitor);
                scores.add(killer, if are_enemies { 1 } else { -1 });
            }
        }
    }
}

impl Body {
    fn is_in_view(&self, world: &dyn World, player: EntityId) -> bool {
        let (Some(viewer), Some(pose)) = (world.body(player), world.pose(self.entity)) else {
            return false;
        };
        let middle = pose.origin + Vec3::Z * 8.0;
        let (way, distance) = (middle - viewer.eyes).normalize_and_length();
        viewer.is_alive
            && distance <= REACH
            && way.dot(direction(viewer.view)) >= IN_VIEW
            && world.has_sight(viewer.eyes, middle)
    }

    fn finding(&self) -> String {
        let who = format!("the body of {}, who was {}", self.name, self.role.words());
        match &self.weapon {
            Some(weapon) => format!("{who}, killed with a {weapon}"),
            None => who,
        }
    }
}

fn dress(world: &mut dyn World, body: EntityId, colour: [u8; 3]) {
    world.set_appearance(body, Character::new(colour).posture(Posture::Lying).into());
}
