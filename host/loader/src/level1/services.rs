//! The services of level 1, by their released numbers. No line is ever edited or added.

use super::convert::Frozen;
use super::wire::*;
use super::{Catalogue, decode, with_encoded};
use crate::tables::RunWrapped;
use abi_stable::std_types::RVec;
use dotbsp_plugin::component::World;
use serde::Serialize;

/// Calls a hook of the wrapped component. Its arguments are the roles and the hook.
const RUN_WRAPPED: u16 = 0;

/// Appends a service's reply. `None` if there is no such service, or its arguments cannot be read.
pub(super) fn serve(
    world: &mut dyn World,
    run_wrapped: &mut Option<RunWrapped>,
    service: u16,
    arguments: &[u8],
    reply: &mut RVec<u8>,
) -> Option<()> {
    if service != RUN_WRAPPED {
        return serve_listed(world, service, arguments, reply);
    }
    let (roles, hook): (Roles, Hook) = decode(arguments)?;
    let verdict = run_wrapped.as_mut()?(world, roles.thaw(), hook.thaw());
    write_reply::<Option<bool>>(&verdict, reply)
}

fn write_reply<T: Frozen + Serialize>(result: &T::Current, reply: &mut RVec<u8>) -> Option<()> {
    with_encoded(&T::freeze(result)?, |bytes| {
        reply.extend_from_copy_slice(bytes)
    });
    Some(())
}

/// The expression if a line has one, and otherwise today's method of the same name.
macro_rules! result {
    ($namesake:expr) => {
        $namesake
    };
    ($namesake:expr, $own:expr) => {
        $own
    };
}

/// A line is a number and a signature in level 1's types. Its expression sees the arguments in today's.
macro_rules! services {
    ($world:ident; $(
        $number:literal $name:ident($($argument:ident: $kind:ty),*) -> $reply:ty $(= $own:expr)?;
    )*) => {
        fn serve_listed(
            $world: &mut dyn World,
            service: u16,
            arguments: &[u8],
            reply: &mut RVec<u8>,
        ) -> Option<()> {
            match service {
                $($number => {
                    let ($($argument,)*): ($($kind,)*) = decode(arguments)?;
                    $(let $argument = $argument.thaw();)*
                    write_reply::<$reply>(&result!($world.$name($($argument),*) $(, $own)?), reply)
                })*
                _ => None,
            }
        }

        pub(super) fn catalogue(catalogue: &mut impl Catalogue) {$(
            let name = concat!($number, " ", stringify!($name));
            catalogue.message::<($($kind,)*)>(name);
            catalogue.message::<$reply>(&format!("{name} reply"));
        )*}
    };
}

services! {
    world;
    1 class(entity: EntityId) -> Option<&str>;
    2 name(entity: EntityId) -> &str;
    3 keys(entity: EntityId) -> Vec<(String, String)>
        = world.keys(entity).to_vec();
    4 key(entity: EntityId, key: &str) -> &str;
    5 is_alive(entity: EntityId) -> bool;
    6 is_enabled(entity: EntityId) -> bool;
    7 set_enabled(entity: EntityId, enabled: bool) -> ();
    8 team(entity: EntityId) -> i32;
    9 parent(entity: EntityId) -> Option<EntityId>;
    10 set_key(entity: EntityId, key: &str, value: &str) -> ();
    11 role(entity: EntityId) -> Option<&str>;
    12 component(entity: EntityId) -> Option<&str>;
    13 links(entity: EntityId) -> Vec<Link>;
    14 number(entity: EntityId) -> Option<usize>;
    15 map() -> Map;
    16 kill(entity: EntityId) -> ();
    17 find(name: &str) -> Vec<EntityId>;
    18 of_class(class: &str) -> Vec<EntityId>;
    19 players() -> Vec<EntityId>
        = world.players().to_vec();
    20 passes(filter: EntityId, subject: Option<EntityId>, damage: Option<i32>) -> Option<bool>;
    21 fire(entity: EntityId, output: &str, value: Value, roles: Roles) -> ();
    22 longest_delay(entity: EntityId, output: &str) -> Option<f32>;
    23 send(to: EntityId, input: &str, delay: f32, roles: Roles) -> ();
    24 send_with(to: EntityId, input: &str, value: Value, delay: f32, roles: Roles) -> ();
    25 tell(to: EntityId, input: &str, roles: Roles) -> ()
        = world.send_untraced(to, input, roles);
    26 bind(entity: EntityId, key: &str) -> ();
    27 bound(entity: EntityId, key: &str) -> Option<EntityId>;
    28 cancel_pending(caller: EntityId) -> ();
    29 think_in(entity: EntityId, seconds: Option<f32>) -> ();
    30 time_to_think(entity: EntityId) -> Option<f32>;
    31 publish(entity: EntityId, value: Value) -> ()
        = world.set_shared_value(entity, value);
    32 published(entity: EntityId) -> Option<Value>
        = world.shared_value(entity).cloned();
    33 watch(watcher: EntityId, watched: EntityId, input: &str) -> ();
    34 global(name: &str) -> Option<Global>;
    35 set_global(name: &str, global: Global) -> ();
    36 take_members(template: EntityId, members: Vec<EntityId>, keep_originals: bool, fix_up_names: bool) -> ()
        = world.take_members(template, &members, keep_originals, fix_up_names);
    37 spawn_members(template: EntityId, at: Pose) -> Option<Vec<EntityId>>;
    38 spawn_copy(number: usize, at: Pose) -> Option<EntityId>;
    39 time() -> f64;
    40 tick_length() -> f32;
    41 round() -> u32;
    42 random(stream: Stream) -> f32;
    43 allowed_cvars() -> Vec<String>
        = world.allowed_cvars().to_vec();
    44 operation(entity: EntityId, text: &str) -> Option<Operation>;
    45 call(call: Call) -> ();
    46 refuse(what: &str, why: &str) -> ();
    47 pose(entity: EntityId) -> Option<Pose>;
    48 set_pose(entity: EntityId, pose: Pose) -> ();
    49 place(entity: EntityId) -> Place;
    50 set_place(entity: EntityId, place: Place) -> ();
    51 set_course(entity: EntityId, course: Option<Course>) -> ()
        = world.set_trajectory(entity, course);
    52 bulk(entity: EntityId) -> Option<Bulk>
        = world.physical_shape(entity).cloned();
    53 bounds(entity: EntityId) -> Option<[Vec3; 2]>;
    54 solidity(entity: EntityId) -> Solidity;
    55 set_solidity(entity: EntityId, solidity: Solidity) -> ();
    56 end_contacts(volume: EntityId) -> ();
    57 set_usable(entity: EntityId, is_usable: bool) -> ();
    58 set_ladder(entity: EntityId, ladder: Option<Ladder>) -> ();
    59 set_visible(entity: EntityId, is_visible: bool) -> ();
    60 frame(entity: EntityId) -> i32;
    61 set_frame(entity: EntityId, frame: i32) -> ();
    62 colour(entity: EntityId) -> [u8; 4];
    63 body(entity: EntityId) -> Option<BodyState>;
    64 within(bounds: [Vec3; 2]) -> Vec<EntityId>;
    65 trace_line(from: Vec3, to: Vec3, ignore: Vec<EntityId>) -> Option<Hit>
        = world.trace_line(from, to, &ignore);
    66 is_in_water(point: Vec3) -> bool;
    67 hurt(damage: Damage) -> ();
    68 sites(role: &str) -> Vec<Site>;
    69 respawn(player: EntityId, at: Option<Pose>) -> ();
    70 apply_damage(damage: Damage) -> ();
    71 set_health(player: EntityId, health: i32, max_health: i32) -> ();
    72 kill_body(player: EntityId, killer: Option<EntityId>) -> ();
    73 set_run_speed(player: EntityId, speed: f32) -> ();
    74 set_size(player: EntityId, width: f32, height: f32) -> ();
    75 restart_round() -> ();
    76 pass_on(call: Call) -> ();
    77 set_fact(subject: Option<EntityId>, name: &str, value: Value) -> ();
    78 set_secret(player: EntityId, name: &str, value: Value) -> ();
    79 fact(subject: Option<EntityId>, name: &str) -> Value;
    80 gravity() -> f32;
    81 hulls(entity: EntityId) -> Vec<Vec<Vec3>>;
    82 scenery(bounds: [Vec3; 2]) -> Vec<(u32, Vec<Vec3>)>;
    83 moving() -> Vec<EntityId>;
    84 is_loose(entity: EntityId) -> bool;
    85 set_loose(entity: EntityId, is_loose: bool) -> ();
    86 carry(entity: EntityId, to: Pose) -> Carried;
}
