//! `prop_dynamic` and `prop_physics`. A physics prop stands still unless a game supplies physics.

use super::animator::Animator;
use super::{Health, inputs, prop_data};
use crate::keys::positive_or;
use dotbsp_plugin::OldState;
use dotbsp_plugin::component::{Component, Context, Damage, Input, PhysicalShape, Solidity, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Prop);

const DEBRIS: i32 = 4;
/// One bit, with one meaning on a physics prop and another on a dynamic prop.
const REPORTS_USE: i32 = 256;
const STARTS_WITHOUT_COLLISION: i32 = 256;
/// The engine runs a multiplayer prop smaller than a cube of this side on each client alone, so
/// it blocks nobody.
const TRINKET_SIDE: f32 = 15.0;
/// A lighter multiplayer prop does not push players back, unless its `physicsmode` says so.
const LIGHTEST_TO_PUSH_BACK: f32 = 8.0;

#[derive(Serialize, Deserialize)]
struct Prop {
    health: Health,
    animator: Animator,
}

impl Component for Prop {
    const NAME: &str = "prop";
    const KEYS: &[&str] = &[
        "health",
        "minhealthdmg",
        "explodemagnitude",
        "ExplodeDamage",
        "ExplodeRadius",
        "DefaultAnim",
        "HoldAnimation",
        "physicsmode",
        "massScale",
        "StartDisabled",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &[
        "OnBreak",
        "OnHealthChanged",
        "OnTakeDamage",
        "OnPlayerUse",
        "OnAnimationBegun",
        "OnAnimationDone",
    ];
    const INPUTS: &[Input<Self>] = inputs![
        Input::void("Enable", |_, cx| cx.world.set_visible(cx.me, true)),
        Input::void("TurnOn", |_, cx| cx.world.set_visible(cx.me, true)),
        Input::void("Disable", |_, cx| cx.world.set_visible(cx.me, false)),
        Input::void("TurnOff", |_, cx| cx.world.set_visible(cx.me, false)),
        Input::void("EnableCollision", |_, cx| enable_collision(cx)),
        Input::void("DisableCollision", |_, cx| cx
            .world
            .set_solidity(cx.me, Solidity::None)),
        Input::int("Skin", |_, cx, skin| cx.world.set_frame(cx.me, skin)),
        Input::void("Use", |_, cx| cx.fire("OnPlayerUse")),
        Input::text("SetAnimation", Self::play),
        Input::text("SetAnimationNoReset", |prop, cx, sequence| {
            if !prop.animator.sequence().eq_ignore_ascii_case(sequence) {
                prop.play(cx, sequence);
            }
        }),
        Input::text("SetDefaultAnimation", |_, cx, sequence| cx.world.set_key(
            cx.me,
            "DefaultAnim",
            sequence
        )),
        Input::float("SetPlaybackRate", |prop, cx, rate| {
            if !prop.health.is_broken {
                prop.animator.set_rate(cx, rate);
            }
        }),
        Input::ignored("SetBodyGroup", "stand-in models have no body groups")
    ];

    const STATE_VERSION: u32 = 2;

    fn upgrade_state(old: &OldState) -> Option<Self> {
        let (health,) = old.read()?;
        Some(Self {
            health,
            animator: Animator::default(),
        })
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        self.health.facts()
    }

    fn spawn(cx: &mut Context) -> Self {
        let shape = cx.world.physical_shape(cx.me).cloned().unwrap_or_default();
        if cx.class_starts_with("prop_dynamic") {
            let solidity = if cx.flag(STARTS_WITHOUT_COLLISION) {
                Solidity::None
            } else {
                Solidity::Solid
            };
            cx.world.set_solidity(cx.me, solidity);
        } else {
            if cx.flag(DEBRIS)
                || cx.int("physicsmode") >= 2
                || cx.class_starts_with("prop_ragdoll")
                || is_multiplayer(cx)
            {
                cx.world.set_solidity(cx.me, Solidity::Passable);
            }
            if is_multiplayer(cx) && !cx.flag(DEBRIS) {
                cx.world.set_push_back(cx.me, Some(push_back(cx, &shape)));
            }
            cx.world.set_usable(cx.me, cx.flag(REPORTS_USE));
        }
        let health = if is_override(cx) {
            cx.float("health")
        } else {
            shape.health.unwrap_or(0.0)
        };
        let mut animator = Animator::default();
        let usual = cx.text("DefaultAnim").to_owned();
        animator.play(cx, &usual);
        Self {
            animator,
            health: Health::new(
                health as i32,
                Some(shape.gibs.as_deref().unwrap_or("none")),
                false,
            ),
        }
    }

    fn think(&mut self, cx: &mut Context) {
        if self.health.is_broken {
            cx.world.kill(cx.me);
        } else {
            self.animator.finish(cx);
        }
    }

    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        cx.fire("OnTakeDamage");
        self.health.take(cx, damage, prop_data::USUAL);
    }
}

impl Prop {
    /// A broken prop's next think must stay the one that removes it.
    fn play(&mut self, cx: &mut Context, sequence: &str) {
        if !self.health.is_broken {
            self.animator.play(cx, sequence);
        }
    }
}

/// The damage and the radius with which an entity explodes as it breaks; `None` for any brush.
pub(super) fn blast_of(cx: &Context) -> Option<[f32; 2]> {
    if cx.text_of(cx.me, "model").starts_with('*') {
        return None;
    }
    let by_model = cx.world.physical_shape(cx.me).and_then(|shape| shape.blast);
    let [amount, radius] = match by_model {
        Some(blast) if !is_override(cx) => blast,
        _ => [
            cx.float("ExplodeDamage").max(cx.float("explodemagnitude")),
            cx.float("ExplodeRadius"),
        ],
    };
    if amount > 0.0 && radius > 0.0 {
        Some([amount, radius])
    } else {
        None
    }
}

/// Whether its keys take the place of its model's health and blast.
fn is_override(cx: &Context) -> bool {
    cx.class_starts_with("prop_physics_override") || cx.class_starts_with("prop_dynamic_override")
}

fn is_multiplayer(cx: &Context) -> bool {
    cx.class_starts_with("prop_physics_multiplayer")
}

fn enable_collision(cx: &mut Context) {
    let solidity = if is_multiplayer(cx) {
        Solidity::Passable
    } else {
        Solidity::Solid
    };
    cx.world.set_solidity(cx.me, solidity);
}

/// How hard a multiplayer prop pushes players back, from 0 to 1.
fn push_back(cx: &Context, shape: &PhysicalShape) -> f32 {
    const BY_SIZE_AND_MASS: i32 = 0;
    const PUSHES_BACK: i32 = 1;
    const FORCED_TO_SERVER: i32 = 8192;
    const FULL_PUSH_MASS: f32 = 30.0;
    let mass = shape.mass.unwrap_or(FULL_PUSH_MASS) * positive_or(cx, "massScale", 1.0);
    let volume = (shape.bounds[1] - shape.bounds[0]).element_product();
    let pushes_back = match cx.int("physicsmode") {
        BY_SIZE_AND_MASS => volume >= TRINKET_SIDE.powi(3) && mass >= LIGHTEST_TO_PUSH_BACK,
        mode => mode == PUSHES_BACK,
    };
    if pushes_back && !cx.flag(FORCED_TO_SERVER) {
        (mass / FULL_PUSH_MASS).clamp(1.0 / 3.0, 1.0)
    } else {
        0.0
    }
}
