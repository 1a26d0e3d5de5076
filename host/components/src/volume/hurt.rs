//! `trigger_hurt`: half of its damage a second, twice a second, on one clock for all.

use super::{Action, Gate, Volume, inputs, keys, outputs};
use dotbsp_plugin::component::{Contact, Context, Damage, EntityId, Input};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Volume<Hurt>);

const PULSE: f32 = 0.5;
const RADIATION_POLL: f32 = 0.25;
const DOUBLING: i32 = 1;
const FORGIVEN_AFTER: f64 = 3.0;

#[derive(Default, Serialize, Deserialize)]
struct Hurt {
    /// Damage a second.
    rate: f32,
    /// Everyone inside, whether or not they pass.
    touchers: Vec<EntityId>,
    /// Those hit since the last pulse began.
    hit: Vec<EntityId>,
    last_pulse: f64,
    last_hit: f64,
}

impl Action for Hurt {
    const NAME: &str = "hurt_volume";
    const KEYS: &[&str] = keys!["damage", "damagetype", "damagemodel", "damagecap"];
    const OUTPUTS: &[&str] = outputs!["OnHurt", "OnHurtPlayer"];
    const INPUTS: &[Input<Volume<Self>>] = inputs![Input::float("SetDamage", set_damage)];

    fn spawn(cx: &mut Context) -> Self {
        if is_radiation(cx) {
            cx.think_in(RADIATION_POLL);
        }
        Self {
            rate: cx.float("damage"),
            last_pulse: cx.world.time(),
            ..Self::default()
        }
    }

    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        if key.eq_ignore_ascii_case("damage") {
            self.rate = cx.float(key);
        }
    }

    /// Whoever leaves between two pulses takes one hit on the way out.
    fn notice(&mut self, cx: &mut Context, gate: &Gate, toucher: EntityId, contact: Contact) {
        match contact {
            Contact::Began => self.touchers.push(toucher),
            Contact::Held if cx.world.time_to_think(cx.me).is_none() => cx.think_in(0.0),
            Contact::Ended => {
                self.touchers.retain(|&other| other != toucher);
                if !self.hit.contains(&toucher) && gate.passes(cx, toucher) {
                    self.strike(cx, toucher, PULSE);
                }
            }
            _ => {}
        }
    }

    /// A pulse that hits nobody leaves it idle. Radiation never idles.
    fn think(&mut self, cx: &mut Context, gate: &Gate) {
        let now = cx.world.time();
        let mut seconds = PULSE;
        if is_radiation(cx) {
            cx.think_in(RADIATION_POLL);
            seconds = (now - self.last_pulse) as f32;
        }
        if seconds < PULSE {
            return;
        }
        self.last_pulse = now;
        if !cx.is_enabled() {
            return;
        }
        self.hit.clear();
        for toucher in self.touchers.clone() {
            if gate.passes(cx, toucher) {
                self.strike(cx, toucher, seconds);
            }
        }
        if !self.hit.is_empty() {
            self.last_hit = now;
            if !is_radiation(cx) {
                cx.think_in(PULSE);
            }
        }
        if cx.int("damagemodel") == DOUBLING {
            if !self.hit.is_empty() {
                self.rate = (self.rate * 2.0).min(cx.float("damagecap"));
            } else if now - self.last_hit > FORGIVEN_AFTER {
                self.rate = cx.float("damage");
            }
        }
    }
}

impl Hurt {
    fn strike(&mut self, cx: &mut Context, victim: EntityId, seconds: f32) {
        self.hit.push(victim);
        cx.hurt(victim, self.rate * seconds, cx.int("damagetype"));
        cx.roles.activator = Some(victim);
        cx.fire(if cx.player().is_some() {
            "OnHurtPlayer"
        } else {
            "OnHurt"
        });
    }
}

fn set_damage(volume: &mut Volume<Hurt>, _: &mut Context, rate: f32) {
    volume.action.rate = rate;
}

fn is_radiation(cx: &Context) -> bool {
    cx.int("damagetype") & Damage::RADIATION != 0
}
