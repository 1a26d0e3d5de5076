//! Players' bodies. The reference body is moved by commands; a game's own only reports where it is.

mod hands;
mod orders;
mod tick;

use crate::World;
use crate::movement::Walker;
use dotbsp_manifest::Movement;
use dotbsp_plugin::component::{
    BodyState, Buttons, Call, Command, EntityId, Hook, Motion, Pose, Roles, World as _,
};
use dotbsp_plugin::game::HookCall;
use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

/// The class by which links find a game's players, and the name of their component.
pub(crate) const PLAYER: &str = "player";
/// Nothing is placed or thrown farther than this, so that no number overflows.
const FAR: f32 = 1e6;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Body {
    pub walker: Walker,
    pub is_alive: bool,
    pub control: Control,
    /// The numbers of the places with a role that it is in.
    pub zones: Vec<usize>,
    command: Command,
    /// Where it last looked for volumes.
    tested_at: DVec3,
    spawn: Pose,
    health: i32,
    max_health: i32,
    /// The fraction of damage that is carried over to the next hit.
    owed: f32,
    time_scale: f32,
    suppressed: Buttons,
    is_frozen: bool,
    camera: Option<EntityId>,
    /// The buttons of the last tick.
    held: Buttons,
    /// What the use key found when it went down.
    using: Option<EntityId>,
    /// The seconds until it can attack again.
    reloading: f64,
    /// The seconds for which it has been under water, and the health that this has cost.
    submerged: f64,
    drowned: f32,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Control {
    #[default]
    Commanded,
    /// The game moves it.
    Reported,
    /// It takes up no room.
    Absent,
}

/// Where a game's own body is. Lengths are in map units.
#[derive(Debug, Clone, Copy, Default)]
pub struct Report {
    /// Under the middle of its feet.
    pub origin: Vec3,
    pub velocity: Vec3,
    /// Pitch, yaw and roll.
    pub view: Vec3,
    pub is_crouched: bool,
}

impl Body {
    pub fn state(&self, profile: &Movement) -> BodyState {
        let walker = &self.walker;
        BodyState {
            origin: walker.origin.as_vec3(),
            eyes: walker.eyes(profile).as_vec3(),
            view: walker.view,
            velocity: walker.velocity.as_vec3(),
            base_velocity: walker.base_velocity.as_vec3(),
            health: self.health,
            max_health: self.max_health,
            is_alive: self.is_alive,
            is_crouched: walker.is_crouched,
            is_on_ground: walker.ground.is_some(),
            ground: walker.ground.and_then(|ground| ground.entity),
            is_on_ladder: walker.hold.is_some(),
            water_level: walker.water_level,
            gravity: if walker.gravity == 0.0 {
                1.0
            } else {
                walker.gravity as f32
            },
            camera: self.camera,
            command: self.command,
        }
    }

    /// Whether it can touch, block and be hit.
    pub fn is_present(&self) -> bool {
        self.is_alive && self.control != Control::Absent
    }

    /// Without passing through what lies between.
    pub fn jump_to(&mut self, origin: Vec3) {
        self.tested_at = tame(origin).into();
        self.walker.teleport(self.tested_at);
    }
}

impl World {
    /// Adds a player with the reference body, which [`command`](Self::command) moves.
    pub fn add_body(&mut self, team: i32, spawn: Pose) -> EntityId {
        self.join(team, spawn, Control::Commanded, None)
    }

    /// The same, for one who asks for the side that spawns at this role. A game's plugin may seat a player elsewhere.
    pub fn add_body_as(&mut self, role: &str, team: i32, spawn: Pose) -> EntityId {
        self.join(team, spawn, Control::Commanded, Some(role))
    }

    /// Adds a player whose body the game moves, and [reports](Self::report_body) on.
    pub fn add_player(&mut self, team: i32, spawn: Pose) -> EntityId {
        self.join(team, spawn, Control::Reported, None)
    }

    /// Adds a player that is nowhere: links reach it, and it touches nothing.
    pub fn add_spectator(&mut self, team: i32) -> EntityId {
        self.join(team, Pose::default(), Control::Absent, None)
    }

    pub fn remove_player(&mut self, id: EntityId) {
        if self.state.players.contains(&id) {
            self.use_named("game_playerleave", id);
            self.state.players.retain(|&player| player != id);
            self.tell_games(|| HookCall::Left(id));
            self.kill(id);
        }
    }

    /// What a player does, from the next tick until the next command.
    pub fn command(&mut self, id: EntityId, command: Command) {
        let axis = |part: f32| {
            if part.is_nan() {
                0.0
            } else {
                part.clamp(-1.0, 1.0)
            }
        };
        let look = command
            .look
            .filter(|look| look.iter().all(|angle| angle.is_finite()));
        if let Some(body) = self.body_mut(id) {
            body.command = Command {
                forward: axis(command.forward),
                side: axis(command.side),
                look,
                ..command
            };
        }
    }

    /// It touches what lies between its last report and this one.
    pub fn report_body(&mut self, id: EntityId, report: Report) {
        self.edit_body(id, |body| {
            let walker = &mut body.walker;
            (walker.origin, walker.velocity) =
                (tame(report.origin).into(), tame(report.velocity).into());
            (walker.view, walker.is_crouched) = (tame(report.view), report.is_crouched);
        });
    }

    /// Alive and whole again. It keeps its name, as in the original.
    /// A body that the game moves hears of it through `move_body`.
    pub fn respawn(&mut self, id: EntityId, spawn: Pose) {
        if !self.state.players.contains(&id) {
            return;
        }
        let health = self.state.profile.health as i32;
        self.set_parent(id, None);
        self.edit_body(id, |body| {
            let walker = Walker::new(DVec3::ZERO, spawn.angles().with_z(0.0));
            *body = Body {
                walker,
                is_alive: true,
                control: body.control,
                spawn,
                health,
                max_health: health,
                time_scale: 1.0,
                ..Body::default()
            };
            body.jump_to(spawn.origin);
        });
        self.set_key(id, "classname", PLAYER);
        self.free_body(id);
        if self
            .body_mut(id)
            .is_some_and(|body| body.control == Control::Reported)
        {
            let (origin, angles) = (spawn.origin, Some(spawn.angles()));
            let (scale, suppress) = (1.0, Buttons::NONE);
            for motion in [
                Motion::Teleport { origin, angles },
                Motion::Velocity(Vec3::ZERO),
                Motion::Gravity(1.0),
                Motion::Speed { scale, suppress },
                Motion::Freeze(false),
            ] {
                self.call(Call::MoveBody(id, motion));
            }
        }
        self.tell_games(|| HookCall::Spawned(id));
        let roles = Roles {
            activator: Some(id),
            caller: Some(id),
        };
        for other in self.state.entities.ids() {
            self.run_hook(other, roles, Hook::PlayerSpawned);
        }
    }

    /// Respawns one whom no game has.
    pub(crate) fn revive(&mut self, id: EntityId) {
        if let Some(spawn) = self
            .body_mut(id)
            .filter(|body| !body.is_alive)
            .map(|body| body.spawn)
        {
            self.respawn(id, spawn);
        }
    }

    /// Where it last spawned.
    pub fn spawn_of(&self, id: EntityId) -> Option<Pose> {
        Some(self.entity(id)?.body.as_ref()?.spawn)
    }

    /// A copy of all that its movement depends on, for looking ahead.
    pub fn walker(&self, id: EntityId) -> Option<Walker> {
        Some(self.entity(id)?.body.as_ref()?.walker)
    }

    pub(crate) fn body_mut(&mut self, id: EntityId) -> Option<&mut Body> {
        self.state.entities.get_mut(id)?.body.as_deref_mut()
    }

    /// The entity, and whatever is parented to it, follows the body.
    pub(crate) fn edit_body(&mut self, id: EntityId, change: impl FnOnce(&mut Body)) {
        let Some(body) = self.body_mut(id) else {
            return;
        };
        change(body);
        let pose = Pose::new(body.walker.origin.as_vec3(), Vec3::Y * body.walker.view.y);
        self.set_pose_alone(id, pose);
    }

    /// Maps learn of deaths and leavers through entities with agreed names.
    fn use_named(&mut self, name: &str, player: EntityId) {
        for id in self.find(name) {
            self.send(
                id,
                "Use",
                0.0,
                Roles {
                    activator: Some(player),
                    caller: Some(player),
                },
            );
        }
    }

    fn join(&mut self, team: i32, spawn: Pose, control: Control, wish: Option<&str>) -> EntityId {
        let id = self
            .state
            .entities
            .create(None, self.components.find(PLAYER), spawn);
        self.edit(id, |entity| {
            entity.body = Some(Box::new(Body {
                control,
                spawn,
                ..Body::default()
            }))
        });
        self.set_key(id, "TeamNum", &team.to_string());
        self.state.players.push(id);
        self.start(&[id]);
        self.tell_games(|| HookCall::Joined(id, wish.map(str::to_owned)));
        self.revive(id);
        id
    }
}

pub(crate) fn tame(vector: Vec3) -> Vec3 {
    vector.map(|part| {
        if part.is_nan() {
            0.0
        } else {
            part.clamp(-FAR, FAR)
        }
    })
}
