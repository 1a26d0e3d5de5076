//! All that a component can ask of the world that it runs in.

use super::{
    Audience, Call, DamageReport, Hud, Internals, Looks, Navigation, Players, Pose, Solids, Space,
    Things, Value, Weapons,
};
use crate::game::Intent;
use crate::map::{Link, Map};
use serde::{Deserialize, Serialize};

/// One entity, for as long as it lives. Ids sort in the order of creation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntityId(#[doc(hidden)] pub u64);

/// Who is behind an input. Also what `!activator`, `!caller` and `!self` stand for in a name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Roles {
    /// Whoever began the chain.
    pub activator: Option<EntityId>,
    /// The entity that fired the output.
    pub caller: Option<EntityId>,
}

/// One seed feeds both streams, and neither disturbs the other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stream {
    /// For draws that change what happens.
    Logic,
    /// For draws that only change how things look or sound.
    Ambient,
}

/// A named state that outlives rounds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Global {
    /// Whether it is on.
    pub state: GlobalState,
    /// Its number.
    pub counter: i32,
}

/// Whether a [`Global`] is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum GlobalState {
    Off,
    On,
    Dead,
}

/// What regen made of a script that it recognised. It comes from a file, so check it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Operation {
    /// Such as `kill_players`.
    pub name: String,
    /// It applies to the activator, not to every player.
    pub activator_only: bool,
    /// Its named numbers.
    pub numbers: Vec<(String, f32)>,
}

impl Operation {
    /// The input and the parameter that do to an entity what this does, if there are such.
    #[doc(hidden)]
    pub fn as_input(&self) -> Option<(&'static str, String)> {
        let number = |wanted: &str| {
            let found = self.numbers.iter().find(|(name, _)| name == wanted);
            found.map(|&(_, number)| number).filter(|it| it.is_finite())
        };
        let set = |key: &str| Some(("AddOutput", format!("{key} {}", number(key)?)));
        match self.name.as_str() {
            "set_health" => set("health"),
            "set_max_health" => set("max_health"),
            "set_gravity" => set("gravity"),
            "push" => {
                let [x, y, z] = [number("x")?, number("y")?, number("z")?];
                Some(("AddOutput", format!("basevelocity {x} {y} {z}")))
            }
            "ignite" => Some(("IgniteLifetime", number("seconds")?.to_string())),
            "remove" => Some(("Kill", String::new())),
            _ => None,
        }
    }
}

/// The running map. Asking about an entity that has gone gives `None` or
/// nothing, and acting on one does nothing. Only dotbsp implements it.
pub trait World:
    Space + Players + Solids + Things + Looks + Weapons + Navigation + Hud + Internals
{
    /// Its current class name; `None` once it has been freed.
    fn class(&self, entity: EntityId) -> Option<&str>;
    /// Its current name; empty if it has none.
    fn name(&self, entity: EntityId) -> &str;
    /// Its keys as they now stand, each once.
    fn keys(&self, entity: EntityId) -> &[(String, String)];
    /// One key, in any letter case; empty if it is absent.
    fn key(&self, entity: EntityId, key: &str) -> &str;
    /// Whether it exists and has not been killed.
    fn is_alive(&self, entity: EntityId) -> bool;
    /// Whether it is enabled. It starts as its key `StartDisabled` says.
    fn is_enabled(&self, entity: EntityId) -> bool;
    /// Enables or disables it.
    fn set_enabled(&mut self, entity: EntityId, enabled: bool);
    /// Its team number; 0 for none.
    fn team(&self, entity: EntityId) -> i32;
    /// Its parent, with which it moves.
    fn parent(&self, entity: EntityId) -> Option<EntityId>;
    /// Sets a key, as `AddOutput` does, but its component's `key_changed` is not called.
    fn set_key(&mut self, entity: EntityId, key: &str, value: &str);
    /// Its role, as a row of `roles.tsv` gives it.
    fn role(&self, entity: EntityId) -> Option<&str>;
    /// The name of the component that runs it.
    fn component(&self, entity: EntityId) -> Option<&str>;
    /// Its links as they now stand.
    fn links(&self, entity: EntityId) -> Vec<Link>;
    /// Its place in the [`map`](Self::map), or that of the entity that it was built from.
    fn number(&self, entity: EntityId) -> Option<usize>;
    /// A copy of the map as it was before it ran. Ask for it once, not in each tick.
    fn map(&self) -> Map;
    /// Erases its name and kills its descendants now, and frees them all as the tick ends.
    fn kill(&mut self, entity: EntityId);

    /// The entities with this name, oldest first. It may have a `*`, or be `!player`.
    fn find(&self, name: &str) -> Vec<EntityId>;
    /// The entities of this class, oldest first. It may have a `*`.
    fn of_class(&self, class: &str) -> Vec<EntityId>;
    /// In the order in which they joined.
    fn players(&self) -> &[EntityId];
    /// Asks a filter; `None` if the entity is not one.
    fn passes(
        &mut self,
        filter: EntityId,
        subject: Option<EntityId>,
        damage: Option<i32>,
    ) -> Option<bool>;

    /// Fires an output: queues an input for each of its links.
    fn fire(&mut self, entity: EntityId, output: &str, value: Value, roles: Roles);
    /// The longest delay among an output's links; `None` if it has none.
    fn longest_delay(&self, entity: EntityId, output: &str) -> Option<f32>;
    /// Queues an input for one entity.
    fn send(&mut self, to: EntityId, input: &str, delay: f32, roles: Roles);
    /// As [`send`](Self::send), with a value.
    fn send_with(&mut self, to: EntityId, input: &str, value: Value, delay: f32, roles: Roles);
    /// As [`send`](Self::send) with no delay, for a message between components. A trace leaves it out.
    fn send_untraced(&mut self, to: EntityId, input: &str, roles: Roles);
    /// Looks up the name in a key now, so that renaming changes nothing later.
    fn bind(&mut self, entity: EntityId, key: &str);
    /// What [`bind`](Self::bind) found.
    fn bound(&self, entity: EntityId, key: &str) -> Option<EntityId>;
    /// Withdraws every queued event whose caller is this entity.
    fn cancel_pending(&mut self, caller: EntityId);
    /// Sets when it next thinks: the nearest tick, but no sooner than the next. `None` stops it.
    fn think_in(&mut self, entity: EntityId, seconds: Option<f32>);
    /// The seconds until it next thinks.
    fn time_to_think(&self, entity: EntityId) -> Option<f32>;

    /// Sets the one value that an entity shares with other entities. If it changes, its
    /// [watchers](Self::watch) are sent their input. For what clients should see, use a fact.
    fn set_shared_value(&mut self, entity: EntityId, value: Value);
    /// The value that an entity shares.
    fn shared_value(&self, entity: EntityId) -> Option<&Value>;
    /// Queues `input` for the watcher whenever the watched changes its shared value or is killed.
    fn watch(&mut self, watcher: EntityId, watched: EntityId, input: &str);
    /// A global, by its name in any letter case.
    fn global(&self, name: &str) -> Option<Global>;
    /// Creates or changes a global.
    fn set_global(&mut self, name: &str, global: Global);

    /// From [`Component::prepare`](super::Component::prepare): makes these entities a template's members.
    fn take_members(
        &mut self,
        template: EntityId,
        members: &[EntityId],
        keep_originals: bool,
        fix_up_names: bool,
    );
    /// Builds a template's members around a pose. `None` if it has none, or there is no room in the budget.
    fn spawn_members(&mut self, template: EntityId, at: Pose) -> Option<Vec<EntityId>>;
    /// Builds an entity of the map again, by its [`number`](Self::number), with no name, parent or links.
    /// `None` if there is no such entity, or no room in the budget.
    fn spawn_copy(&mut self, number: usize, at: Pose) -> Option<EntityId>;

    /// The seconds since the map was loaded.
    fn time(&self) -> f64;
    /// The seconds that one tick lasts.
    fn tick_length(&self) -> f32;
    /// How many times the round has been restarted.
    fn round(&self) -> u32;
    /// A number from 0 up to, but not including, 1.
    fn random(&mut self, stream: Stream) -> f32;
    /// The console variables that the game lets a map set, in lower case.
    fn allowed_cvars(&self) -> &[String];
    /// The version of the map's file, such as 20; `None` if its manifest does not say.
    fn map_version(&self) -> Option<u32> {
        None
    }
    /// Whether the game counts the first round as restarted.
    fn restarts_before_play(&self) -> bool {
        false
    }
    /// What regen made of the entity's script, if it recognised exactly this text.
    fn operation(&self, entity: EntityId, text: &str) -> Option<Operation>;
    /// Calls out to the game, once the component has returned. A callable that it left out is only counted.
    fn call(&mut self, call: Call);
    /// Counts something that the map asked for and that was not done, in the list `unhandled`.
    fn refuse(&mut self, what: &str, why: &str);

    /// What a player has chosen to be called, or else `Player 1` and so on, in the order of joining.
    /// Empty for what is no player.
    fn player_name(&self, player: EntityId) -> String;
    /// What stays the same each time that a person joins, and is no other player's meanwhile. Use it
    /// in the keys of [kept](Self::keep) data. It is never sent to a client.
    fn player_id(&self, player: EntityId) -> String;
    /// As [`set_fact`](Players::set_fact), but meant for an audience.
    fn set_fact_for(
        &mut self,
        audience: Audience,
        subject: Option<EntityId>,
        name: &str,
        value: Value,
    );
    /// The last damage that reached an entity, since it spawned. It is already known as the callable
    /// `damage`, a component's `damaged` and the event `died` are called.
    fn last_damage(&self, victim: EntityId) -> Option<DamageReport>;
    /// Names the instigator of the [last damage](Self::last_damage) to an entity. It is for what the
    /// host cannot know, as that a pit has killed because a trap took the floor away.
    fn blame(&mut self, victim: EntityId, instigator: EntityId);
    /// Asks the game whether a player may [pick up](crate::game::Game::may_pick_up) an item.
    fn may_pick_up(&mut self, player: EntityId, item: EntityId) -> bool;
    /// The value of a declared setting. Read it through [`Setting::get`](crate::Setting::get).
    fn setting(&self, name: &str) -> Value;
    /// Keeps a value for this game and map, such as a best time, or with [`Value::None`] forgets it.
    /// A server writes it to a file, and loads it again before a player joins. All else starts with none.
    fn keep(&mut self, key: &str, value: Value);
    /// What has been [kept](Self::keep); [`Value::None`] if nothing has.
    fn kept(&self, key: &str) -> Value;
    /// The keys that start so, in order.
    fn kept_keys(&self, prefix: &str) -> Vec<String>;
    /// What a callable does if its game has left it out. The host tells by this which ones a game has.
    #[doc(hidden)]
    fn pass_on_by_default(&mut self, call: Call);
    /// How the answer of [`Game::bot`](crate::game::Game::bot) gets to the host.
    #[doc(hidden)]
    fn answer_with_intent(&mut self, intent: Intent);

    /// The old name of [`send_untraced`](Self::send_untraced).
    #[deprecated = "use `send_untraced`"]
    fn tell(&mut self, to: EntityId, input: &str, roles: Roles) {
        self.send_untraced(to, input, roles);
    }
    /// The old name of [`set_shared_value`](Self::set_shared_value).
    #[deprecated = "use `set_shared_value`"]
    fn publish(&mut self, entity: EntityId, value: Value) {
        self.set_shared_value(entity, value);
    }
    /// The old name of [`shared_value`](Self::shared_value).
    #[deprecated = "use `shared_value`"]
    fn published(&self, entity: EntityId) -> Option<&Value> {
        self.shared_value(entity)
    }
}
