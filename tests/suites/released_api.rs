//! The Rust API of release 95aa005, spelled out. This file only has to compile. Never edit a line of
//! it to make it do so: a program or a plugin that says the same would break too.

#![expect(deprecated, reason = "old names must stay")]
#![expect(clippy::type_complexity, reason = "the signatures are the point")]

use dotbsp_plugin::component::{self, Bulk, Course, Global, Ladder, Place, Roles};
use dotbsp_sim::collide::{Aabb, Nearby, Piece};
use dotbsp_sim::{Blueprint, Components, movement::Walker, trace::Line};
use dotbsp_world::replicate::{PeerId, Replica, Thing};
use dotbsp_world::*;
use glam::DVec3;
use std::collections::BTreeMap;
use std::sync::Arc;

macro_rules! signatures {
    ($($function:expr => $signature:ty;)*) => { $(const _: $signature = $function;)* };
}

signatures! {
    World::new => fn(Arc<Blueprint>, Arc<Components>, Settings, Callables) -> World;
    World::restore => fn(Arc<Blueprint>, Arc<Components>, &[u8], Callables) -> Result<World, SnapshotError>;
    World::save => fn(&World) -> Result<Vec<u8>, SnapshotError>;
    World::fork => fn(&World, Callables) -> World;
    World::blueprint => fn(&World) -> &Arc<Blueprint>;
    World::advance => fn(&mut World, u64);
    World::restart_round => fn(&mut World);
    World::now => fn(&World) -> Tick;
    World::settings => fn(&World) -> Settings;
    World::entity => fn(&World, EntityId) -> Option<&Entity>;
    World::entities => fn(&World) -> Vec<&Entity>;
    World::send_input => fn(&mut World, &str, &str, &str, Option<EntityId>);
    World::emit => fn(&mut World, &str, &str, &Value, Option<EntityId>) -> Option<usize>;
    World::globals => fn(&World) -> &BTreeMap<String, Global>;
    World::events => fn(&World) -> &BTreeMap<String, (u64, String)>;
    World::delivered => fn(&World) -> u64;
    World::start_trace => fn(&mut World);
    World::take_trace => fn(&mut World) -> Vec<Line>;
    World::describe => fn(&World, &Value) -> String;
    World::fault => fn(&World) -> Option<&str>;
    World::remove_peer => fn(&mut World, PeerId);
    World::replicate => fn(&mut World);
    World::add_body => fn(&mut World, i32, Pose) -> EntityId;
    World::add_body_as => fn(&mut World, &str, i32, Pose) -> EntityId;
    World::add_player => fn(&mut World, i32, Pose) -> EntityId;
    World::add_spectator => fn(&mut World, i32) -> EntityId;
    World::remove_player => fn(&mut World, EntityId);
    World::command => fn(&mut World, EntityId, Command);
    World::report_body => fn(&mut World, EntityId, Report);
    World::spawns => fn(&World, Option<&str>) -> Vec<Pose>;
    World::respawn => fn(&mut World, EntityId, Pose);
    World::spawn_of => fn(&World, EntityId) -> Option<Pose>;
    World::apply_damage => fn(&mut World, &Damage);
    World::apply_motion => fn(&mut World, EntityId, Motion);
    World::set_health => fn(&mut World, EntityId, i32, i32);
    World::kill_body => fn(&mut World, EntityId, Option<EntityId>);
    World::set_run_speed => fn(&mut World, EntityId, f32);
    World::use_target => fn(&World, EntityId) -> Option<EntityId>;
    World::use_entity => fn(&mut World, EntityId, EntityId);
    World::profile => fn(&World) -> &Movement;
    World::set_profile => fn(&mut World, Movement) -> Result<(), &'static str>;
    World::ladder_boxes => fn(&World) -> Vec<[Vec3; 2]>;
    World::water_boxes => fn(&World) -> Vec<[Vec3; 2]>;
    World::ladders => fn(&World) -> &[(EntityId, Ladder)];
    World::nearby => fn(&World, Aabb) -> Nearby<'_>;
    World::pieces_of => for<'a> fn(&World, &'a Blueprint, EntityId) -> Vec<Piece<'a>>;
    World::volumes_touched => fn(&World, &Aabb, DVec3) -> Vec<EntityId>;
    World::walker => fn(&World, EntityId) -> Option<Walker>;
    World::use_target_from => fn(&World, DVec3, Vec3, &Aabb) -> Option<EntityId>;
    |world| world.add_peer(None, |_: &[u8]| {}) => fn(&mut World) -> PeerId;
    |world| world.unhandled().collect() => fn(&World) -> Vec<Unhandled<'_>>;
    |world| world.facts(None).collect() => fn(&World) -> Vec<(&str, &Fact)>;
    |world| world => fn(&mut World) -> &mut dyn Services;
    |world| Box::new(world) => fn(World) -> Box<dyn Send>;

    World::bulk => fn(&World, EntityId) -> Option<&Bulk>;
    World::set_course => fn(&mut World, EntityId, Option<Course>);
    World::tell => fn(&mut World, EntityId, &str, Roles);
    World::publish => fn(&mut World, EntityId, Value);
    World::published => fn(&World, EntityId) -> Option<&Value>;
    Replica::things => fn(&Replica) -> &BTreeMap<EntityId, Thing>;
    |entity| entity.run.map(|run| (run.from, run.course, run.steps)) => fn(&Entity) -> Option<(Place, Course, u64)>;
    |pace| { use component::Course::Steady; Steady(pace) } => fn(Place) -> Course;
}

/// Each of these can be built and matched whole, so it can never gain a field or a variant.
macro_rules! closed {
    ($($name:ident { $($field:ident)* })*) => {
        $(const _: fn($name) = |$name { $($field: _),* }| {};)*
    };
}

closed! {
    Callables { damage move_body effect event }
    Settings { rate timing seed }
    Report { origin velocity view is_crouched }
    Fact { value is_secret }
    Unhandled { what why count }
    Movement {
        width height crouched_height eye_height crouched_eye_height crouch_time stand_time step
        gravity run_speed jump_speed auto_jump friction stop_speed accelerate air_accelerate
        speed_limit safe_fall_speed fatal_fall_speed breath health attack_damage attack_range
        attack_interval
    }
}

const _: fn(SnapshotError) = |error| {
    use SnapshotError::*;
    let (Foreign | Newer(_) | Damaged | OtherMap | Component(_)) = error;
};
const _: fn(Timing) = |(Timing::Nearest | Timing::Source)| {};
