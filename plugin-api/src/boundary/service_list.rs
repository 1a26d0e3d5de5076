//! Every service that a plugin can ask of the host. This one list makes the plugin's end, the
//! host's end and the methods of `dotbsp_world::World`.
//!
//! It is grouped by the trait that has the method, and then by table. A line is a tag, `ask` for
//! `&self` or `act` for `&mut self`, and the method's signature. Once released, a line is never
//! edited: a new service takes the next tag of its table, or a new table.
//!
//! | After a type | Means |
//! |---|---|
//! | an argument `as Vec<T>` | it is a slice, and the host reads it into this |
//! | the result `as Owned => borrow` | it is a reference: the plugin keeps the owned value, and lends it by this function |
//! | the result `, else value` | what the plugin gets if the host does not handle the service. Without it, the type's default |

/// Calls a macro with the list.
#[doc(hidden)]
#[macro_export]
macro_rules! with_service_list {
    ($callback:ident) => { $callback! {
        World {
            Entities "entities/1" {
                0 ask class(entity: EntityId) -> Option<&str> as Option<String> => Option::as_deref;
                1 ask name(entity: EntityId) -> &str as String => String::as_str;
                2 ask keys(entity: EntityId) -> &[(String, String)] as Vec<(String, String)> => Vec::as_slice;
                3 ask key(entity: EntityId, key: &str) -> &str as String => String::as_str;
                4 ask is_alive(entity: EntityId) -> bool;
                5 ask is_enabled(entity: EntityId) -> bool;
                6 act set_enabled(entity: EntityId, enabled: bool) -> ();
                7 ask team(entity: EntityId) -> i32;
                8 ask parent(entity: EntityId) -> Option<EntityId>;
                9 act set_key(entity: EntityId, key: &str, value: &str) -> ();
                10 ask role(entity: EntityId) -> Option<&str> as Option<String> => Option::as_deref;
                11 ask component(entity: EntityId) -> Option<&str> as Option<String> => Option::as_deref;
                12 ask number(entity: EntityId) -> Option<usize>;
                13 act kill(entity: EntityId) -> ();
            }
            Search "search/1" {
                0 ask find(name: &str) -> Vec<EntityId>;
                1 ask of_class(class: &str) -> Vec<EntityId>;
                2 ask players() -> &[EntityId] as Vec<EntityId> => Vec::as_slice;
                3 act bind(entity: EntityId, key: &str) -> ();
                4 ask bound(entity: EntityId, key: &str) -> Option<EntityId>;
                5 act passes(filter: EntityId, subject: Option<EntityId>, damage: Option<i32>) -> Option<bool>;
            }
            Links "links/1" {
                0 ask links(entity: EntityId) -> Vec<Link>;
                1 act fire(entity: EntityId, output: &str, value: Value, roles: Roles) -> ();
                2 ask longest_delay(entity: EntityId, output: &str) -> Option<f32>;
                3 act send(to: EntityId, input: &str, delay: f32, roles: Roles) -> ();
                4 act send_with(to: EntityId, input: &str, value: Value, delay: f32, roles: Roles) -> ();
                5 act send_untraced(to: EntityId, input: &str, roles: Roles) -> ();
                6 act cancel_pending(caller: EntityId) -> ();
            }
            Values "values/1" {
                0 act set_shared_value(entity: EntityId, value: Value) -> ();
                1 ask shared_value(entity: EntityId) -> Option<&Value> as Option<Value> => Option::as_ref;
                2 act watch(watcher: EntityId, watched: EntityId, input: &str) -> ();
                3 ask global(name: &str) -> Option<Global>;
                4 act set_global(name: &str, global: Global) -> ();
            }
            Templates "templates/1" {
                0 act take_members(template: EntityId, members: &[EntityId] as Vec<EntityId>, keep_originals: bool, fix_up_names: bool) -> ();
                1 act spawn_members(template: EntityId, at: Pose) -> Option<Vec<EntityId>>;
                2 act spawn_copy(number: usize, at: Pose) -> Option<EntityId>;
            }
            Time "time/1" {
                0 ask time() -> f64;
                1 ask tick_length() -> f32;
                2 ask round() -> u32;
                3 act think_in(entity: EntityId, seconds: Option<f32>) -> ();
                4 ask time_to_think(entity: EntityId) -> Option<f32>;
                5 act random(stream: Stream) -> f32;
            }
            Map "map/1" {
                0 ask map() -> Map;
                1 ask allowed_cvars() -> &[String] as Vec<String> => Vec::as_slice;
                2 ask operation(entity: EntityId, text: &str) -> Option<Operation>;
                3 ask map_version() -> Option<u32>;
                4 ask restarts_before_play() -> bool;
            }
            Calls "calls/1" {
                0 act call(call: Call) -> ();
                1 act refuse(what: &str, why: &str) -> ();
            }
            Defaults "defaults/1" {
                0 act pass_on_by_default(call: Call) -> ();
            }
            Bots "bots/1" {
                0 act answer_with_intent(intent: Intent) -> ();
            }
            People "people/1" {
                0 ask player_name(player: EntityId) -> String;
                1 ask player_id(player: EntityId) -> String;
                2 act set_fact_for(audience: Audience, subject: Option<EntityId>, name: &str, value: Value) -> ();
                3 ask last_damage(victim: EntityId) -> Option<DamageReport>;
                4 act may_pick_up(player: EntityId, item: EntityId) -> bool, else true;
                5 act blame(victim: EntityId, instigator: EntityId) -> ();
            }
            Data "data/1" {
                0 ask setting(name: &str) -> Value;
                1 act keep(key: &str, value: Value) -> ();
                2 ask kept(key: &str) -> Value;
                3 ask kept_keys(prefix: &str) -> Vec<String>;
            }
        }
        Space {
            Poses "poses/1" {
                0 ask pose(entity: EntityId) -> Option<Pose>;
                1 act set_pose(entity: EntityId, pose: Pose) -> ();
                2 ask place(entity: EntityId) -> Place;
                3 act set_place(entity: EntityId, place: Place) -> ();
                4 act set_course(entity: EntityId, course: Option<Trajectory>) -> ();
            }
            Collision "collision/1" {
                0 ask bulk(entity: EntityId) -> Option<&PhysicalShape> as Option<PhysicalShape> => Option::as_ref;
                1 ask bounds(entity: EntityId) -> Option<[Vec3; 2]>;
                2 ask solidity(entity: EntityId) -> Solidity;
                3 act set_solidity(entity: EntityId, solidity: Solidity) -> ();
                4 act end_contacts(volume: EntityId) -> ();
                5 act set_usable(entity: EntityId, is_usable: bool) -> ();
                6 act set_ladder(entity: EntityId, ladder: Option<Ladder>) -> ();
                7 ask within(bounds: [Vec3; 2]) -> Vec<EntityId>;
                8 ask trace_line(from: Vec3, to: Vec3, ignore: &[EntityId] as Vec<EntityId>) -> Option<Hit>;
                9 ask is_in_water(point: Vec3) -> bool;
                10 act set_unblockable(entity: EntityId, is_unblockable: bool) -> ();
                11 act set_push_back(entity: EntityId, strength: Option<f32>) -> ();
            }
            Looks "looks/1" {
                0 act set_visible(entity: EntityId, is_visible: bool) -> ();
                1 ask frame(entity: EntityId) -> i32;
                2 act set_frame(entity: EntityId, frame: i32) -> ();
                3 ask colour(entity: EntityId) -> [u8; 4];
            }
            Bodies "bodies/1" {
                0 ask body(entity: EntityId) -> Option<BodyState>;
                1 act hurt(damage: Damage) -> ();
            }
        }
        Players {
            Players "players/1" {
                0 act respawn(player: EntityId, at: Option<Pose>) -> ();
                1 act apply_damage(damage: Damage) -> ();
                2 act set_health(player: EntityId, health: i32, max_health: i32) -> ();
                3 act kill_body(player: EntityId, killer: Option<EntityId>) -> ();
                4 act set_run_speed(player: EntityId, speed: f32) -> ();
                5 act set_size(player: EntityId, width: f32, height: f32) -> ();
            }
            Rounds "rounds/1" {
                0 ask sites(role: &str) -> Vec<Site>;
                1 act keep_site(volume: EntityId) -> ();
                2 act restart_round() -> ();
                3 act pass_on(call: Call) -> ();
            }
            Facts "facts/1" {
                0 act set_fact(subject: Option<EntityId>, name: &str, value: Value) -> ();
                1 act set_secret(player: EntityId, name: &str, value: Value) -> ();
                2 ask fact(subject: Option<EntityId>, name: &str) -> Value;
                3 ask is_secret(player: EntityId, name: &str) -> bool;
            }
        }
        Solids {
            Solids "solids/1" {
                0 ask gravity() -> f32;
                1 ask hulls(entity: EntityId) -> Vec<Vec<Vec3>>;
                2 ask scenery(bounds: [Vec3; 2]) -> Vec<(u32, Vec<Vec3>)>;
                3 ask moving() -> Vec<EntityId>;
                4 ask is_loose(entity: EntityId) -> bool;
                5 act set_loose(entity: EntityId, is_loose: bool) -> ();
                6 act carry(entity: EntityId, to: Pose) -> Carried, else Carried::Moved(Vec::new());
            }
        }
        Things {
            Things "things/1" {
                0 act spawn_entity(class: &str, keys: &[(&str, &str)] as Vec<(&str, &str)>, at: Pose) -> Option<EntityId>;
                1 act set_model(entity: EntityId, model: &str) -> bool;
                2 ask model(entity: EntityId) -> Option<String>;
                3 act attach(entity: EntityId, parent: EntityId, offset: Pose) -> ();
                4 act detach(entity: EntityId) -> ();
                5 act throw(entity: EntityId, velocity: Vec3, thrower: Option<EntityId>) -> ();
                6 ask animation(entity: EntityId, name: &str) -> Option<Animation>;
            }
        }
        Looks {
            Appearances "appearances/1" {
                0 act set_appearance(entity: EntityId, appearance: Appearance) -> ();
                1 ask appearance(entity: EntityId) -> Option<Appearance>;
                2 ask likeness(entity: EntityId) -> Option<WornProp>;
                3 act set_seen_by(entity: EntityId, audience: Audience) -> ();
                4 act set_name_seen_by(player: EntityId, audience: Audience) -> ();
                5 act set_blind(player: EntityId, reason: Option<&str>) -> ();
                6 act set_spectating(player: EntityId, view: Option<Spectating>) -> ();
                7 ask static_props_near(point: Vec3, radius: f32) -> Vec<StaticProp>;
            }
        }
        Weapons {
            Weapons "weapons/1" {
                0 ask weapon(name_or_class: &str) -> Option<Weapon>;
                1 act give_weapon(player: EntityId, name: &str) -> bool;
                2 act take_weapon(player: EntityId, name: Option<&str>) -> ();
                3 act drop_weapon(player: EntityId) -> Option<EntityId>;
                4 act switch_weapon(player: EntityId, name: &str) -> ();
                5 act reload(player: EntityId) -> ();
                6 act set_ammunition(player: EntityId, name: &str, loaded: u32, reserve: u32) -> ();
                7 ask loadout(player: EntityId) -> Loadout;
            }
        }
        Navigation {
            Navigation "navigation/1" {
                0 ask sweep_hull(from: Vec3, to: Vec3, hull: [Vec3; 2], ignore: &[EntityId] as Vec<EntityId>) -> Option<Impact>;
                1 ask has_sight(from: Vec3, to: Vec3) -> bool;
                2 ask find_path(from: Vec3, to: Vec3, player: Option<EntityId>, avoid: &[EntityId] as Vec<EntityId>) -> Option<Vec<Waypoint>>;
                3 act set_solid_to(entity: EntityId, players: Option<Audience>) -> ();
                4 act set_blocking(player: EntityId, is_blocking: bool) -> ();
            }
        }
        Hud {
            Hud "hud/1" {
                0 act set_hud(audience: Audience, key: &str, item: Option<HudItem>) -> ();
                1 act set_prompt(entity: EntityId, audience: Audience, text: Option<&str>) -> ();
                2 act set_menu(player: EntityId, menu: Option<Menu>) -> ();
                3 ask menu(player: EntityId) -> Option<Menu>;
            }
        }
    } };
}
