//! `ttt_traitor_button`: a point that a traitor presses from afar, and through walls.

use crate::role::{Role, TRAITORS};
use dotbsp_plugin::component::direction;
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(TraitorButton);

const STARTS_LOCKED: i32 = 2048;
const USUAL_RANGE: f32 = 1024.0;
/// The cosine of 10 degrees: how near the middle of the view a button must be.
const IN_VIEW: f32 = 0.985;

/// Sends `Use` to the button that a player looks at. The button checks whether they may press it.
pub fn press_in_view(world: &mut dyn World, player: EntityId) {
    if let Some(button) = in_view(world, player) {
        let roles = Roles {
            activator: Some(player),
            caller: Some(player),
        };
        world.send(button, "Use", 0.0, roles);
    }
}

/// Shows a player a marker, with its description, on each button that they could press now.
pub fn show_to(world: &mut dyn World, player: EntityId) {
    if Role::of(world, player) != Some(Role::Traitor) {
        return;
    }
    // Not `sites`, as a button that has been switched off must lose its marker.
    for button in world.of_class("ttt_traitor_button") {
        let key = format!("button {}", button.0);
        if refusal(world, button, player).is_none() {
            let marker = Marker::above(button, 0.0, description(world, button), TRAITORS.colour);
            world.show(player, &key, marker);
        } else {
            world.hide(player, &key);
        }
    }
}

/// What a player reads while they look at a button that they could press.
pub fn prompt(world: &dyn World, player: EntityId) -> Option<String> {
    if Role::of(world, player) != Some(Role::Traitor) {
        return None;
    }
    let button = in_view(world, player)?;
    let is_ready = refusal(world, button, player).is_none();
    is_ready.then(|| format!("Press E: {}", description(world, button)))
}

fn in_view(world: &dyn World, player: EntityId) -> Option<EntityId> {
    let body = world.body(player)?;
    let alignment =
        |site: &Site| direction(body.view).dot((site.pose.origin - body.eyes).normalize_or_zero());
    let sites = world.sites("traitor_button").into_iter();
    let sites = sites.filter(|site| alignment(site) >= IN_VIEW);
    sites
        .max_by(|a, b| alignment(a).total_cmp(&alignment(b)))?
        .entity
}

fn description(world: &dyn World, button: EntityId) -> &str {
    match world.key(button, "description").trim() {
        "" => "A trap",
        text => text,
    }
}

/// Why a player may not press a button now; `None` if they may.
fn refusal(world: &dyn World, button: EntityId, player: EntityId) -> Option<&'static str> {
    let range = match Value::from(world.key(button, "UsableRange")).as_float() {
        Some(range) if range != 0.0 => range,
        _ => USUAL_RANGE,
    };
    let places = world.body(player).zip(world.pose(button));
    let is_in_range = places.is_some_and(|(body, pose)| body.eyes.distance(pose.origin) <= range);
    if !world.is_living(player) || Role::of(world, player) != Some(Role::Traitor) {
        Some("not a traitor")
    } else if !is_in_range {
        Some("out of range")
    } else if world.shared_value(button) == Some(&false.into()) {
        Some("not ready")
    } else {
        None
    }
}

/// It shares whether it is ready, from the first time that it is not.
#[derive(Serialize, Deserialize)]
struct TraitorButton {
    is_locked: bool,
    /// It has been pressed, and its wait is not over.
    is_spent: bool,
}

impl Component for TraitorButton {
    const NAME: &str = "traitor_button";
    const KEYS: &[&str] = &[
        "description",
        "wait",
        "RemoveOnPress",
        "UsableRange",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnPressed"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Use", Self::press),
        Input::void("Lock", |button, cx| button.lock(cx, true)),
        Input::void("Unlock", |button, cx| button.lock(cx, false)),
        Input::void("Toggle", |button, cx| button.lock(cx, !button.is_locked)),
    ];

    fn spawn(cx: &mut Context) -> Self {
        let button = Self {
            is_locked: cx.flag(STARTS_LOCKED),
            is_spent: false,
        };
        button.share_readiness(cx);
        button
    }

    fn think(&mut self, cx: &mut Context) {
        self.is_spent = false;
        self.share_readiness(cx);
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("locked", self.is_locked.into()),
            ("spent", self.is_spent.into()),
        ]
    }
}

impl TraitorButton {
    fn press(&mut self, cx: &mut Context) {
        let Some(player) = cx.player() else { return };
        self.share_readiness(cx);
        if let Some(why) = refusal(cx.world, cx.me, player) {
            return cx.event(Event::of(Some(player), events::Refused::new(why.into())));
        }
        let hint = events::Hint::new(cx.text("description").into());
        cx.event(Event::of(Some(player), hint));
        cx.fire("OnPressed");
        self.is_spent = true;
        self.share_readiness(cx);
        let wait = cx.float("wait");
        if cx.int("RemoveOnPress") != 0 {
            cx.world.kill(cx.me);
        } else if wait >= 0.0 {
            cx.think_in(wait);
        }
    }

    fn lock(&mut self, cx: &mut Context, is_locked: bool) {
        self.is_locked = is_locked;
        self.share_readiness(cx);
    }

    fn share_readiness(&self, cx: &mut Context) {
        let is_ready = !self.is_locked && !self.is_spent;
        if !is_ready || cx.world.shared_value(cx.me).is_some() {
            cx.world.set_shared_value(cx.me, is_ready.into());
        }
    }
}
