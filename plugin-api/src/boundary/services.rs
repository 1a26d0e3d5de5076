//! Each method of a world, with the number by which a plugin asks the host for it.
//! The one list makes both ends. A released line is never edited, and a new one takes a new number.

#![expect(deprecated, reason = "`Space` requires two methods by their old names")]

use super::remote::Remote;
use super::{SendingMessage, decode};
use crate::component::*;
use crate::game::HookCall;
use crate::map::{Findings, Link, Map};
use abi_stable::std_types::RVec;
use serde::{Deserialize, Serialize};

/// Its arguments are the roles and a hook. The loader serves it, as only that knows what is wrapped.
pub const RUN_WRAPPED: u16 = 0;

/// Is shown the type of every message.
pub trait Catalogue {
    fn message<T: Deserialize<'static>>(&mut self, name: &str);
}

/// A slice crosses as a `Vec`, and is lent again from that.
macro_rules! crossing {
    (type $own:ty) => {
        $own
    };
    (type $own:ty, $held:ty) => {
        $held
    };
    (value $name:ident) => {
        $name
    };
    (value $name:ident, $held:ty) => {
        &$name
    };
}

macro_rules! method {
    (ask $number:literal $name:ident($($argument:ident: $kind:ty),*) -> $reply:ty) => {
        fn $name(&self, $($argument: $kind),*) -> $reply {
            self.ask($number, &($($argument,)*))
        }
    };
    (ask $number:literal $name:ident($($argument:ident: $kind:ty),*) -> $reply:ty, $held:ty, $borrow:path) => {
        fn $name(&self, $($argument: $kind),*) -> $reply {
            $borrow(self.lend::<$held>($number, &($($argument,)*)))
        }
    };
    (act $number:literal $name:ident($($argument:ident: $kind:ty),*) -> $reply:ty) => {
        fn $name(&mut self, $($argument: $kind),*) -> $reply {
            self.act($number, &($($argument,)*))
        }
    };
}

macro_rules! services {
    ($($owner:ident {$(
        $number:literal $mode:ident $name:ident($($argument:ident: $kind:ty $(as $sent:ty)?),*)
            -> $reply:ty $(as $held:ty => $borrow:path)?;
    )*})*) => {
        $(impl $owner for Remote<'_> {
            $(method!($mode $number $name($($argument: $kind),*) -> $reply $(, $held, $borrow)?);)*
        })*

        /// The host's end. `None` if there is no such service, or its arguments cannot be read.
        pub fn serve(world: &mut dyn World, service: u16, arguments: &[u8], reply: &mut RVec<u8>) -> Option<()> {
            match service {
                $($($number => {
                    let ($($argument,)*): ($(crossing!(type $kind $(, $sent)?),)*) = decode(arguments)?;
                    write(&world.$name($(crossing!(value $argument $(, $sent)?)),*), reply)
                })*)*
                _ => None,
            }
        }

        fn catalogue_services(catalogue: &mut impl Catalogue) {
            $($(
                let name = concat!($number, " ", stringify!($name));
                catalogue.message::<($(crossing!(type $kind $(, $sent)?),)*)>(name);
                catalogue.message::<crossing!(type $reply $(, $held)?)>(&format!("{name} reply"));
            )*)*
        }
    };
}

/// For the test that holds each level's messages still.
pub fn catalogue(catalogue: &mut impl Catalogue) {
    catalogue.message::<Hook>("component");
    catalogue.message::<Facts>("facts");
    catalogue.message::<SendingMessage>("sending");
    catalogue.message::<HookCall>("game");
    catalogue.message::<Map>("map");
    catalogue.message::<Findings>("findings");
    catalogue_services(catalogue);
}

fn write(value: &impl Serialize, reply: &mut RVec<u8>) -> Option<()> {
    super::with_encoded(value, |bytes| reply.extend_from_copy_slice(bytes));
    Some(())
}

services! {
    World {
        1 ask class(entity: EntityId) -> Option<&str> as Option<String> => Option::as_deref;
        2 ask name(entity: EntityId) -> &str as String => String::as_str;
        3 ask keys(entity: EntityId) -> &[(String, String)] as Vec<(String, String)> => Vec::as_slice;
        4 ask key(entity: EntityId, key: &str) -> &str as String => String::as_str;
        5 ask is_alive(entity: EntityId) -> bool;
        6 ask is_enabled(entity: EntityId) -> bool;
        7 act set_enabled(entity: EntityId, enabled: bool) -> ();
        8 ask team(entity: EntityId) -> i32;
        9 ask parent(entity: EntityId) -> Option<EntityId>;
        10 act set_key(entity: EntityId, key: &str, value: &str) -> ();
        11 ask role(entity: EntityId) -> Option<&str> as Option<String> => Option::as_deref;
        12 ask component(entity: EntityId) -> Option<&str> as Option<String> => Option::as_deref;
        13 ask links(entity: EntityId) -> Vec<Link>;
        14 ask number(entity: EntityId) -> Option<usize>;
        15 ask map() -> Map;
        16 act kill(entity: EntityId) -> ();
        17 ask find(name: &str) -> Vec<EntityId>;
        18 ask of_class(class: &str) -> Vec<EntityId>;
        19 ask players() -> &[EntityId] as Vec<EntityId> => Vec::as_slice;
        20 act passes(filter: EntityId, subject: Option<EntityId>, damage: Option<i32>) -> Option<bool>;
        21 act fire(entity: EntityId, output: &str, value: Value, roles: Roles) -> ();
        22 ask longest_delay(entity: EntityId, output: &str) -> Option<f32>;
        23 act send(to: EntityId, input: &str, delay: f32, roles: Roles) -> ();
        24 act send_with(to: EntityId, input: &str, value: Value, delay: f32, roles: Roles) -> ();
        25 act send_untraced(to: EntityId, input: &str, roles: Roles) -> ();
        26 act bind(entity: EntityId, key: &str) -> ();
        27 ask bound(entity: EntityId, key: &str) -> Option<EntityId>;
        28 act cancel_pending(caller: EntityId) -> ();
        29 act think_in(entity: EntityId, seconds: Option<f32>) -> ();
        30 ask time_to_think(entity: EntityId) -> Option<f32>;
        31 act set_shared_value(entity: EntityId, value: Value) -> ();
        32 ask shared_value(entity: EntityId) -> Option<&Value> as Option<Value> => Option::as_ref;
        33 act watch(watcher: EntityId, watched: EntityId, input: &str) -> ();
        34 ask global(name: &str) -> Option<Global>;
        35 act set_global(name: &str, global: Global) -> ();
        36 act take_members(template: EntityId, members: &[EntityId] as Vec<EntityId>, keep_originals: bool, fix_up_names: bool) -> ();
        37 act spawn_members(template: EntityId, at: Pose) -> Option<Vec<EntityId>>;
        38 act spawn_copy(number: usize, at: Pose) -> Option<EntityId>;
        39 ask time() -> f64;
        40 ask tick_length() -> f32;
        41 ask round() -> u32;
        42 act random(stream: Stream) -> f32;
        43 ask allowed_cvars() -> &[String] as Vec<String> => Vec::as_slice;
        44 ask operation(entity: EntityId, text: &str) -> Option<Operation>;
        45 act call(call: Call) -> ();
        46 act refuse(what: &str, why: &str) -> ();
    }
    Space {
        47 ask pose(entity: EntityId) -> Option<Pose>;
        48 act set_pose(entity: EntityId, pose: Pose) -> ();
        49 ask place(entity: EntityId) -> Place;
        50 act set_place(entity: EntityId, place: Place) -> ();
        51 act set_course(entity: EntityId, course: Option<Trajectory>) -> ();
        52 ask bulk(entity: EntityId) -> Option<&PhysicalShape> as Option<PhysicalShape> => Option::as_ref;
        53 ask bounds(entity: EntityId) -> Option<[Vec3; 2]>;
        54 ask solidity(entity: EntityId) -> Solidity;
        55 act set_solidity(entity: EntityId, solidity: Solidity) -> ();
        56 act end_contacts(volume: EntityId) -> ();
        57 act set_usable(entity: EntityId, is_usable: bool) -> ();
        58 act set_ladder(entity: EntityId, ladder: Option<Ladder>) -> ();
        59 act set_visible(entity: EntityId, is_visible: bool) -> ();
        60 ask frame(entity: EntityId) -> i32;
        61 act set_frame(entity: EntityId, frame: i32) -> ();
        62 ask colour(entity: EntityId) -> [u8; 4];
        63 ask body(entity: EntityId) -> Option<BodyState>;
        64 ask within(bounds: [Vec3; 2]) -> Vec<EntityId>;
        65 ask trace_line(from: Vec3, to: Vec3, ignore: &[EntityId] as Vec<EntityId>) -> Option<Hit>;
        66 ask is_in_water(point: Vec3) -> bool;
        67 act hurt(damage: Damage) -> ();
    }
    Players {
        68 ask sites(role: &str) -> Vec<Site>;
        69 act respawn(player: EntityId, at: Option<Pose>) -> ();
        70 act apply_damage(damage: Damage) -> ();
        71 act set_health(player: EntityId, health: i32, max_health: i32) -> ();
        72 act kill_body(player: EntityId, killer: Option<EntityId>) -> ();
        73 act set_run_speed(player: EntityId, speed: f32) -> ();
        74 act set_size(player: EntityId, width: f32, height: f32) -> ();
        75 act restart_round() -> ();
        76 act pass_on(call: Call) -> ();
        77 act set_fact(subject: Option<EntityId>, name: &str, value: Value) -> ();
        78 act set_secret(player: EntityId, name: &str, value: Value) -> ();
        79 ask fact(subject: Option<EntityId>, name: &str) -> Value;
    }
    Solids {
        80 ask gravity() -> f32;
        81 ask hulls(entity: EntityId) -> Vec<Vec<Vec3>>;
        82 ask scenery(bounds: [Vec3; 2]) -> Vec<(u32, Vec<Vec3>)>;
        83 ask moving() -> Vec<EntityId>;
        84 ask is_loose(entity: EntityId) -> bool;
        85 act set_loose(entity: EntityId, is_loose: bool) -> ();
        86 act carry(entity: EntityId, to: Pose) -> Carried;
    }
}
