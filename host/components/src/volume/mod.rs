//! The `trigger_*` family: what all share, around what each does to whoever is inside.

mod afflict;
mod hurt;
mod launch;
mod motion;
mod sense;
mod soundscape;
mod touch;

pub(crate) use afflict::condition_context;

use dotbsp_plugin::OldState;
use dotbsp_plugin::component::{Component, Contact, Context, EntityId, Input, Solidity, Value};
use serde::{Deserialize, Serialize};

const PLAYERS: i32 = 1;
const CHARACTERS: i32 = 2;
const PHYSICS_OBJECTS: i32 = 8;
const ONLY_IN_VEHICLES: i32 = 32;
const EVERYTHING: i32 = 64;
const ONLY_ON_FOOT: i32 = 512;

/// The inputs of every volume, and then its own.
macro_rules! inputs {
    ($($own:expr),*) => {&[
        Input::void("Enable", |_, cx| $crate::volume::switch(cx, true)),
        Input::void("Disable", |_, cx| $crate::volume::switch(cx, false)),
        Input::void("Toggle", |_, cx| $crate::volume::switch(cx, !cx.is_enabled())),
        Input::void("DisableAndEndTouch", |_, cx| {
            $crate::volume::switch(cx, false);
            cx.world.end_contacts(cx.me);
        }),
        Input::void("TouchTest", Volume::test),
        Input::void("StartTouch", Volume::start_touch),
        Input::void("EndTouch", Volume::end_touch),
        $($own),*
    ]};
}

macro_rules! keys {
    ($($own:literal),*) => { &["StartDisabled", "filtername", "spawnflags", $($own),*] };
}

macro_rules! outputs {
    ($($own:literal),*) => { &["OnStartTouch", "OnStartTouchAll", "OnEndTouch", "OnEndTouchAll", "OnTouching", "OnNotTouching", $($own),*] };
}

use {inputs, keys, outputs};

#[derive(Serialize, Deserialize)]
struct Volume<A> {
    gate: Gate,
    action: A,
}

/// Decides who may set the volume off, and keeps track of those inside it.
#[derive(Default, Serialize, Deserialize)]
struct Gate {
    filter: Option<EntityId>,
    /// Those that passed at first contact. Passing or failing later changes nothing here.
    occupants: Vec<EntityId>,
    /// For a teleport, [`ONLY_ON_FOOT`] alone does not admit players, as it does for other volumes.
    needs_player_flag: bool,
}

trait Action: Serialize + serde::de::DeserializeOwned + Send + Sync + 'static {
    const NAME: &str;
    const KEYS: &[&str];
    const OUTPUTS: &[&str] = outputs![];
    const INPUTS: &[Input<Volume<Self>>] = inputs![];
    const NEEDS_PLAYER_FLAG: bool = false;
    const STATE_VERSION: u32 = 1;

    fn upgrade_state(_: &OldState) -> Option<Volume<Self>> {
        None
    }

    fn spawn(cx: &mut Context) -> Self;

    /// In each tick, for each toucher that passes.
    fn act(&mut self, _: &mut Context, _toucher: EntityId) {}

    /// For every contact, whether or not the toucher passes.
    fn notice(&mut self, _: &mut Context, _: &Gate, _toucher: EntityId, _: Contact) {}

    fn think(&mut self, _: &mut Context, _: &Gate) {}

    fn key_changed(&mut self, _: &mut Context, _key: &str) {}
}

impl<A: Action> Component for Volume<A> {
    const NAME: &str = A::NAME;
    const KEYS: &[&str] = A::KEYS;
    const OUTPUTS: &[&str] = A::OUTPUTS;
    const INPUTS: &[Input<Self>] = A::INPUTS;
    const STATE_VERSION: u32 = A::STATE_VERSION;

    fn upgrade_state(old: &OldState) -> Option<Self> {
        A::upgrade_state(old)
    }

    fn spawn(cx: &mut Context) -> Self {
        Self {
            gate: Gate {
                needs_player_flag: A::NEEDS_PLAYER_FLAG,
                ..Gate::default()
            },
            action: A::spawn(cx),
        }
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![("occupants", Value::Int(self.gate.occupants.len() as i32))]
    }

    fn activate(&mut self, cx: &mut Context) {
        self.gate.filter = cx.named_by(cx.me, "filtername");
        switch(cx, cx.is_enabled());
    }

    fn think(&mut self, cx: &mut Context) {
        self.action.think(cx, &self.gate);
    }

    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        self.action.key_changed(cx, key);
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        let Some(toucher) = cx.roles.activator else {
            return;
        };
        self.action.notice(cx, &self.gate, toucher, contact);
        match contact {
            Contact::Began => self.gate.enter(cx, toucher),
            Contact::Held if self.gate.passes(cx, toucher) => self.action.act(cx, toucher),
            Contact::Ended => self.gate.leave(cx, toucher),
            _ => {}
        }
    }
}

impl<A> Volume<A> {
    fn start_touch(&mut self, cx: &mut Context) {
        if let Some(caller) = cx.roles.caller {
            self.gate.enter(cx, caller);
        }
    }

    fn end_touch(&mut self, cx: &mut Context) {
        if let Some(caller) = cx.roles.caller {
            self.gate.leave(cx, caller);
        }
    }

    /// Fires the output that says whether anyone is inside.
    fn test(&mut self, cx: &mut Context) {
        if cx.is_enabled() {
            cx.take_activator();
            cx.fire(if self.gate.occupants.is_empty() {
                "OnNotTouching"
            } else {
                "OnTouching"
            });
        }
    }
}

impl Gate {
    /// Whether the volume's flags and its filter both admit a toucher.
    fn passes(&self, cx: &mut Context, toucher: EntityId) -> bool {
        if !self.do_flags_admit(cx, toucher) {
            return false;
        }
        self.filter
            .is_none_or(|filter| cx.world.passes(filter, Some(toucher), None) != Some(false))
    }

    /// A volume with no flags admits nothing. There are no vehicles, so every player is on foot.
    fn do_flags_admit(&self, cx: &Context, toucher: EntityId) -> bool {
        let flags = cx.int("spawnflags");
        let has = |flag: i32| flags & flag != 0;
        if let Some(body) = cx.world.body(toucher) {
            let admits_players =
                has(PLAYERS | EVERYTHING) || (has(ONLY_ON_FOOT) && !self.needs_player_flag);
            return body.is_alive && admits_players && !has(ONLY_IN_VEHICLES);
        }
        let class = cx.world.class(toucher).unwrap_or_default();
        if class.starts_with("npc_") || cx.world.component(toucher) == Some("character") {
            return has(CHARACTERS | EVERYTHING);
        }
        let has_mass = cx
            .world
            .physical_shape(toucher)
            .is_some_and(|shape| shape.mass.is_some());
        has(EVERYTHING) || (has(PHYSICS_OBJECTS) && (has_mass || cx.world.is_loose(toucher)))
    }

    fn enter(&mut self, cx: &mut Context, toucher: EntityId) {
        if self.occupants.contains(&toucher) || !self.passes(cx, toucher) {
            return;
        }
        self.occupants.push(toucher);
        cx.roles.activator = Some(toucher);
        cx.fire("OnStartTouch");
        if self.occupants.len() == 1 {
            cx.fire("OnStartTouchAll");
        }
    }

    fn leave(&mut self, cx: &mut Context, toucher: EntityId) {
        let Some(at) = self
            .occupants
            .iter()
            .position(|&occupant| occupant == toucher)
        else {
            return;
        };
        self.occupants.remove(at);
        cx.roles.activator = Some(toucher);
        cx.fire("OnEndTouch");
        if self.occupants.is_empty() {
            cx.fire("OnEndTouchAll");
        }
    }
}

fn switch(cx: &mut Context, enabled: bool) {
    let kind = if cx.flag(EVERYTHING | PHYSICS_OBJECTS | CHARACTERS) {
        Solidity::VolumeForAll
    } else {
        Solidity::Volume
    };
    cx.set_enabled(enabled);
    cx.world
        .set_solidity(cx.me, if enabled { kind } else { Solidity::None });
}
