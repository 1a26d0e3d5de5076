//! Maps of the game in `tests/fixtures/flags.rs`, and players on them.

use crate::{Converted, Sandbox, cases};
use dotbsp_world::{BodyState, Buttons, Command, EntityId, Pose, Space, Vec3, World};

/// The places of the sides in the game's menu.
pub const RED: usize = 0;
pub const BLUE: usize = 1;

const SPAWNS: &str = "info_player_terrorist | at 0 -900 1
info_player_counterterrorist | at 0 900 1";

/// Stores a map, written as in `tests/cases`, as `flags/m`.
pub fn sandbox(entities: &str) -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.install(&["flags", "physics"]);
    sandbox.store("flags/m", &cases::map(&format!("{SPAWNS}\n{entities}")));
    sandbox
}

pub fn convert(entities: &str) -> (Sandbox, Converted) {
    let sandbox = sandbox(entities);
    let map = sandbox.regen("flags/m");
    (sandbox, map)
}

pub fn world(entities: &str) -> World {
    convert(entities).1.world(0)
}

/// A player who stands at this place of the floor, looks along x, and has chosen their side.
pub fn join(world: &mut World, name: &str, side: usize, [x, y]: [f32; 2]) -> EntityId {
    let player = world.add_named_body(name, name, 0, Pose::at(Vec3::new(x, y, 0.5)));
    hold(world, player, Buttons::choice(side), 0.2);
    player
}

/// Holds buttons down for so many seconds, and then lets go for a tick.
pub fn hold(world: &mut World, player: EntityId, buttons: Buttons, seconds: f64) {
    let command = Command {
        buttons,
        ..Command::default()
    };
    act(world, player, command, seconds);
}

pub fn walk(world: &mut World, player: EntityId, yaw: f32, seconds: f64) {
    let command = Command {
        forward: 1.0,
        look: Some([0.0, yaw]),
        ..Command::default()
    };
    act(world, player, command, seconds);
}

pub fn look(world: &mut World, player: EntityId, pitch: f32, yaw: f32) {
    let command = Command {
        look: Some([pitch, yaw]),
        ..Command::default()
    };
    act(world, player, command, 0.0);
}

/// At least one tick.
pub fn wait(world: &mut World, seconds: f64) {
    world.advance(((seconds * world.settings().rate) as u64).max(1));
}

pub fn body(world: &World, player: EntityId) -> BodyState {
    world.body(player).unwrap()
}

pub fn origin(world: &World, entity: EntityId) -> Vec3 {
    world.entity(entity).unwrap().pose.origin
}

pub(crate) fn act(world: &mut World, player: EntityId, command: Command, seconds: f64) {
    world.command(player, command);
    wait(world, seconds);
    world.command(player, Command::default());
    world.advance(1);
}
