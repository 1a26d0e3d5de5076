//! A host of a level that does not exist yet sends a plugin of today's level what it cannot know.
//! The plugin must answer "not handled" or read the part that it knows, and carry on.

use abi_stable::std_types::{RNone, ROption, RStr, RVec};
use dotbsp_abi::components::Parties;
use dotbsp_abi::level2::Answer;
use dotbsp_abi::level2::components::{ComponentHooks, ComponentKinds};
use dotbsp_abi::level2::game::{GameCallables, GameHooks, GameState};
use dotbsp_abi::{Frame, Host, Object, RawTable};
use dotbsp_loader::Library;
use dotbsp_plugin::boundary::{ServiceTable, message, query_host, serve, write_reply};
use dotbsp_plugin::component::{Contact, GlobalState, Hook};
use dotbsp_plugin::game::HookCall;
use dotbsp_tests::{Sandbox, cases, plugin_file};
use dotbsp_world::{EntityId, Players, Pose, Space, Value, World};
use serde::{Serialize, Serializer};

/// Tags of today's enums, and one that none of them has.
const CALL_DAMAGE: u32 = 0;
const CALL_MOVE_BODY: u32 = 1;
const HOOK_TOUCHED: u32 = 5;
const HOOK_DAMAGED: u32 = 7;
const UNKNOWN: u32 = 1000;

/// A variant of any enum: its tag and its fields.
struct Variant<T>(u32, T);

impl<T: Serialize> Serialize for Variant<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_variant("", self.0, "", &self.1)
    }
}

#[derive(Serialize)]
struct LongerDamage {
    victim: EntityId,
    amount: f32,
    kind: i32,
    attacker: Option<EntityId>,
    weapon: &'static str,
    hit_group: Variant<u8>,
}

#[derive(Serialize)]
struct LongerGlobal {
    state: GlobalState,
    counter: i32,
    owner: &'static str,
}

struct LaterHost {
    world: World,
    player: EntityId,
    plugin: &'static Library,
}

/// It has dropped one of today's tables, as no real host may, to show what a missing one does.
extern "C" fn query(id: RStr<'_>) -> ROption<RawTable> {
    if id == "solids/1" {
        RNone
    } else {
        query_host(id)
    }
}

impl LaterHost {
    /// The plugin is opened from a copy, as a library remembers the tables of its first host.
    fn new(sandbox: &Sandbox) -> Self {
        let mut world = sandbox.convert(&cases::map("")).world(0);
        sandbox.install(&["specimen"]);
        let file = sandbox
            .path("plugins")
            .join(plugin_file("specimen").file_name().unwrap());
        Self {
            player: world.add_body(0, Pose::default()),
            world,
            plugin: Library::open(&file).unwrap(),
        }
    }

    fn table<T: dotbsp_abi::Table>(&self) -> &'static T {
        self.plugin.root.required_table().unwrap()
    }

    /// Calls the plugin. Asked for a global, this host replies with a longer struct.
    fn call<T>(&mut self, message: impl Serialize, call: impl FnOnce(Frame) -> T) -> T {
        let mut services = |table: u16, request: &[u8], reply: &mut RVec<u8>| {
            if table != ServiceTable::Values as u16 {
                return serve(&mut self.world, table, request, reply).is_ok();
            }
            let global = LongerGlobal {
                state: GlobalState::On,
                counter: 42,
                owner: "later",
            };
            write_reply(&Some(global), reply);
            true
        };
        call(Frame {
            host: Host::new(&mut services).with_tables(query),
            game: RNone,
            message: message::encode(&message).as_slice().into(),
        })
    }

    fn longer_damage(&self) -> LongerDamage {
        LongerDamage {
            victim: self.player,
            amount: 30.0,
            kind: 0,
            attacker: None,
            weapon: "crowbar",
            hit_group: Variant(UNKNOWN, 3),
        }
    }

    /// The specimen's component `echo`, on the player's entity.
    fn spawn_echo(&mut self) -> (Object, Parties) {
        let declared = &self.plugin.summary.components;
        let number = declared.iter().position(|it| it.name == "echo").unwrap() as u32;
        let (kinds, me) = (self.table::<ComponentKinds>(), self.player.0);
        let parties = Parties {
            me,
            activator: RNone,
            caller: RNone,
            link: 0,
        };
        (
            self.call((), |frame| (kinds.spawn)(number, me, frame))
                .unwrap(),
            parties,
        )
    }
}

/// It panics if the plugin has.
fn is_handled<T>(answer: Answer<T>) -> bool {
    answer.into_result().unwrap().is_some()
}

#[test]
fn a_game_carries_on_after_an_unknown_hook_a_new_variant_and_a_longer_struct() {
    let sandbox = Sandbox::default();
    let mut host = LaterHost::new(&sandbox);
    let (hooks, callables) = (host.table::<GameHooks>(), host.table::<GameCallables>());
    let game = &mut (host.table::<GameState>().create)().unwrap();

    let unknown_hook = Variant(UNKNOWN, (host.player, "reloaded"));
    assert!(!is_handled(
        host.call(unknown_hook, |frame| (hooks.call_hook)(game, frame))
    ));

    let new_motion = Variant(CALL_MOVE_BODY, (host.player, Variant(UNKNOWN, 1.5_f32)));
    assert!(!is_handled(
        host.call(new_motion, |frame| (callables.call)(game, frame))
    ));

    let damage = Variant(CALL_DAMAGE, host.longer_damage());
    assert!(is_handled(
        host.call(damage, |frame| (callables.call)(game, frame))
    ));
    assert_eq!(host.world.body(host.player).unwrap().health, 70);
    assert!(is_handled(
        host.call(HookCall::Tick, |frame| (hooks.call_hook)(game, frame))
    ));
}

#[test]
fn a_component_carries_on_after_the_same() {
    let sandbox = Sandbox::default();
    let mut host = LaterHost::new(&sandbox);
    let hooks = host.table::<ComponentHooks>();
    let (mut state, parties) = host.spawn_echo();
    let mut call = |frame: Frame| is_handled((hooks.call)(&mut state, &parties, frame));

    assert!(!host.call(Variant(UNKNOWN, ()), &mut call));
    assert!(!host.call(Variant(HOOK_TOUCHED, Variant(UNKNOWN, ())), &mut call));
    assert!(host.call(Hook::Touched(Contact::Began), &mut call));
    assert!(host.call(Variant(HOOK_DAMAGED, host.longer_damage()), &mut call));
    assert_eq!(host.world.fact(None, "hurt"), Value::Float(30.0));
}

#[test]
fn a_longer_reply_is_read_and_a_missing_table_gives_a_neutral_one() {
    const REPORT: u32 = 1;
    let sandbox = Sandbox::default();
    let mut host = LaterHost::new(&sandbox);
    let hooks = host.table::<ComponentHooks>();
    let (mut state, parties) = host.spawn_echo();
    let report = |frame: Frame| (hooks.input)(&mut state, &parties, REPORT, frame);
    assert!(is_handled(host.call(Value::None, report)));
    assert_eq!(host.world.fact(None, "counter"), Value::Int(42));
    assert_eq!(host.world.fact(None, "gravity"), Value::Float(0.0));
}

#[test]
fn a_host_does_not_handle_a_table_or_a_service_that_it_lacks() {
    let sandbox = Sandbox::default();
    let mut world = sandbox.convert(&cases::map("")).world(0);
    let mut is_served = |tag| {
        let request = message::encode(&Variant(tag, ()));
        serve(
            &mut world,
            ServiceTable::Time as u16,
            &request,
            &mut RVec::new(),
        )
        .is_ok()
    };
    assert_eq!([is_served(0), is_served(UNKNOWN)], [true, false]);
    assert!(query_host("time/1".into()).is_some());
    assert!(query_host("time/2".into()).is_none());
}
