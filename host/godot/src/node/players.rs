//! The node's methods for the game's own bodies.

use super::DotMapWorld;
use crate::bodies::Body;
use crate::values::{self, NOBODY, entity, number};
use dotbsp_world::{Buttons, Command, EntityId, Motion, Pose, Services, Space as _, Vec3, World};
use godot::prelude::*;

#[godot_api(secondary)]
impl DotMapWorld {
    /// Gives its player. A game's plugin may put the body at a spawn, and into another team.
    #[func(gd_self)]
    fn add_body(
        mut this: Gd<Self>,
        body: Gd<Node3D>,
        #[opt(default = 0)] team: i32,
        #[opt(default = "")] name: GString,
    ) -> i64 {
        let body = Body::new(body);
        let mut node = this.clone();
        let Some(report) = body.report(&this.bind().space()) else {
            godot_error!("add_body: put the body into the scene tree first");
            return NOBODY;
        };
        number(Self::with_world(&mut this, |world| {
            if let Some(map) = &mut node.bind_mut().map {
                map.joining = Some(body);
            }
            let player = world.add_player(team, Pose::new(report.origin, Vec3::Y * report.view.y));
            node.bind_mut().body_mut(player, world);
            if !name.is_empty() {
                world.set_key(player, "targetname", &name.to_string());
            }
            player
        }))
    }

    /// A player that is nowhere: links reach it, and it touches nothing.
    #[func(gd_self)]
    fn add_spectator(mut this: Gd<Self>, #[opt(default = 0)] team: i32) -> i64 {
        number(Self::with_world(&mut this, |world| {
            world.add_spectator(team)
        }))
    }

    /// A game need not call this for a body that it frees: the next tick removes that player.
    #[func(gd_self)]
    fn remove_player(mut this: Gd<Self>, player: i64) {
        Self::with_player(&mut this, player, World::remove_player);
    }

    /// Revives a player with full health, with their feet at `at` and facing along its -Z.
    #[func(gd_self)]
    fn respawn(mut this: Gd<Self>, player: i64, at: Transform3D) {
        let space = this.bind().space();
        let pose = Pose::new(space.map_point(at.origin), space.map_view(at.basis));
        Self::with_player(&mut this, player, |world, id| world.respawn(id, pose));
    }

    /// Unlike a body that is moved by hand, it touches nothing on the way.
    #[func(gd_self)]
    fn teleport(mut this: Gd<Self>, player: i64, feet: Vector3) {
        let origin = this.bind().space().map_point(feet);
        let call = |id| {
            dotbsp_world::Call::MoveBody(
                id,
                Motion::Teleport {
                    origin,
                    angles: None,
                },
            )
        };
        Self::with_player(&mut this, player, |world, id| world.call(call(id)));
    }

    /// Presses the use key for the coming tick, and gives what it reaches from where the body now looks.
    #[func(gd_self, rename = use)]
    fn press_use(mut this: Gd<Self>, player: i64) -> i64 {
        let space = this.bind().space();
        let mut node = this.clone();
        let target = Self::with_player(&mut this, player, |world, id| {
            let mut node = node.bind_mut();
            let body = node.body_mut(id, world)?;
            body.using = None;
            let report = body.report(&space)?;
            body.using = Some(report.view);
            world.report_body(id, report);
            world.use_target(id)
        });
        number(target.flatten())
    }

    /// Uses a given entity, for a game that decides for itself what the player is aiming at.
    #[func(gd_self)]
    fn use_entity(mut this: Gd<Self>, player: i64, target: i64) {
        Self::with_player(&mut this, player, |world, id| {
            entity(target).map(|target| world.use_entity(id, target))
        });
    }

    /// What a player holds down, until the next call. `steering` is right and forward, from -1 to 1.
    #[func]
    fn set_input(&mut self, player: i64, buttons: i64, steering: Vector2) {
        let bodies = self.map.as_mut().map(|map| &mut map.bodies);
        if let Some(body) = bodies.and_then(|bodies| bodies.get_mut(&entity(player)?)) {
            body.command = Command {
                forward: steering.y,
                side: steering.x,
                look: None,
                buttons: values::buttons(buttons),
            };
        }
    }
}

impl DotMapWorld {
    /// A player's body. A plugin may move a new player before `add_body` knows their id, so the
    /// body that is joining is given to the newest player here.
    pub fn body_mut(&mut self, id: EntityId, world: &World) -> Option<&mut Body> {
        let map = self.map.as_mut()?;
        if world.players().last() == Some(&id) {
            map.bodies.extend(map.joining.take().map(|body| (id, body)));
        }
        map.bodies.get_mut(&id)
    }

    /// Before each tick. Gives the players whose bodies have been freed.
    pub(super) fn report_bodies(&mut self, world: &mut World) -> Vec<EntityId> {
        let space = self.space();
        let mut freed = Vec::new();
        for (&id, body) in self.map.iter_mut().flat_map(|map| &mut map.bodies) {
            let report = body.report(&space);
            let buttons = body.command.buttons | Buttons::USE.when(body.using.take().is_some());
            let command = body.command;
            world.command(id, Command { buttons, ..command });
            if let Some(report) = report {
                world.report_body(id, report);
            } else if !body.node.is_instance_valid() {
                freed.push(id);
            }
        }
        freed
    }

    /// After each tick.
    pub(super) fn push_bodies(&mut self, world: &World) {
        if let Some(map) = &mut self.map {
            map.bodies.retain(|&id, _| world.body(id).is_some());
            let seconds = world.tick_length();
            map.bodies
                .values_mut()
                .for_each(|it| it.apply_pushes(seconds));
        }
    }

    fn with_player<T>(
        this: &mut Gd<Self>,
        player: i64,
        work: impl FnOnce(&mut World, EntityId) -> T,
    ) -> Option<T> {
        let id = entity(player)?;
        Self::with_world(this, |world| work(world, id))
    }
}
