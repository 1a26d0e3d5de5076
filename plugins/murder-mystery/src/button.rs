//! `ttt_traitor_button`: a point that a traitor presses from afar, and through walls.

use crate::role::Role;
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
    let Some(body) = world.body(player) else {
        return;
    };
    let alignment =
        |site: &Site| direction(body.view).dot((site.pose.origin - body.eyes).normalize_or_zero());
    let sites = world
        .sites("traitor_button")
        .into_iter()
        .filter(|site| alignment(site) >= IN_VIEW);
    if let Some(button) = sites
        .max_by(|a, b| alignment(a).total_cmp(&alignment(b)))
        .and_then(|site| site.entity)
    {
        world.send(
            button,
            "Use",
            0.0,
            Roles {
                activator: Some(player),
                caller: Some(player),
            },
        );
    }
}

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
        Input::void("Lock", |button, _| button.is_locked = true),
        Input::void("Unlock", |button, _| button.is_locked = false),
        Input::void("Toggle", |button, _| button.is_locked = !button.is_locked),
    ];

    fn spawn(cx: &mut Context) -> Self {
        Self {
            is_locked: cx.flag(STARTS_LOCKED),
            is_spent: false,
        }
    }

    fn think(&mut self, _: &mut Context) {
        self.is_spent = false;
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
        if let Some(why) = self.refusal(cx, player) {
            return cx.event(Event::of(Some(player), events::Refused::new(why.into())));
        }
        let hint = events::Hint::new(cx.text("description").into());
        cx.event(Event::of(Some(player), hint));
        cx.fire("OnPressed");
        self.is_spent = true;
        let wait = cx.float("wait");
        if cx.int("RemoveOnPress") != 0 {
            cx.world.kill(cx.me);
        } else if wait >= 0.0 {
            cx.think_in(wait);
        }
    }

    /// Why a player may not press it now; `None` if they may.
    fn refusal(&self, cx: &Context, player: EntityId) -> Option<&'static str> {
        let range = cx.float_or("UsableRange", USUAL_RANGE);
        let is_in_range = cx
            .world
            .body(player)
            .is_some_and(|body| body.eyes.distance(cx.pose().origin) <= range);
        if !cx.world.is_living(player) || Role::of(cx.world, player) != Some(Role::Traitor) {
            Some("not a traitor")
        } else if !is_in_range {
            Some("out of range")
        } else if self.is_locked || self.is_spent {
            Some("not ready")
        } else {
            None
        }
    }
}
