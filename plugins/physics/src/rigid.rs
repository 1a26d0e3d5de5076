//! Wraps the built-in prop and breakable, so that physics props and physboxes move.

use crate::scene::Thing;
use crate::{Physics, with_scene};
use dotbsp_plugin::component::direction;
use dotbsp_plugin::prelude::*;
use rapier3d::prelude::{RigidBody, RigidBodyType};

dotbsp_plugin::register!(Rigid<false>, Rigid<true>);

/// In kilograms for each cubic unit of its bounds, where nothing gives a mass: about a wooden crate.
const DENSITY: f32 = 0.000_5;
const HEAVIEST: f32 = 50_000.0;
/// A player pushes this mass at this speed, and heavier things more slowly.
const PUSHED: [f32; 2] = [60.0, 160.0];
const TOO_HEAVY_TO_PUSH: f32 = 600.0;

#[derive(Serialize, Deserialize)]
struct Rigid<const IS_PROP: bool> {
    /// `None` for an entity that physics leaves alone.
    is_frozen: Option<bool>,
    /// The map made it start asleep, and wants to hear of its waking.
    is_asleep: bool,
}

impl<const IS_PROP: bool> Component for Rigid<IS_PROP> {
    const NAME: &str = if IS_PROP { "prop" } else { "breakable" };
    const WRAPS: Option<&str> = Some(Self::NAME);
    const KEYS: &[&str] = &[
        "massScale",
        "damagetoenablemotion",
        "forcetoenablemotion",
        "health",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnMotionEnabled", "OnAwakened"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("EnableMotion", |rigid, cx| rigid.freeze(cx, false)),
        Input::void("DisableMotion", |rigid, cx| rigid.freeze(cx, true)),
        Input::void("Wake", |rigid, cx| rigid.change(cx, |_| {})),
        Input::void("Sleep", |rigid, cx| rigid.change(cx, RigidBody::sleep)),
    ];

    /// A prop that the map placed starts asleep: its stand-in may not fit where its model did.
    fn spawn(cx: &mut Context) -> Self {
        let is_a_box =
            cx.class_starts_with("func_physbox") || cx.class_starts_with("func_pushable");
        let Some(bulk) = cx
            .world
            .physical_shape(cx.me)
            .filter(|bulk| bulk.is_rigid || is_a_box)
            .cloned()
        else {
            return Self {
                is_frozen: None,
                is_asleep: false,
            };
        };
        let [asleep, frozen] = if IS_PROP { [1, 8] } else { [4096, 32768] };
        let is_frozen = cx.flag(frozen)
            || cx.float("damagetoenablemotion") > 0.0
            || cx.float("forcetoenablemotion") > 0.0;
        let mass = bulk
            .mass
            .unwrap_or((bulk.bounds[1] - bulk.bounds[0]).element_product() * DENSITY);
        let (me, mass) = (
            cx.me,
            (mass * cx.float_or("massScale", 1.0)).clamp(0.1, HEAVIEST),
        );
        let is_late = cx
            .with_game(|physics: &mut Physics, world| physics.built == Some(world.round()))
            == Some(true);
        let is_asleep = cx.flag(asleep);
        cx.world.set_loose(me, !is_frozen);
        with_scene(cx, |scene, world| {
            scene.things.insert(
                me,
                Thing {
                    mass,
                    is_frozen,
                    placed: None,
                },
            );
            if !is_frozen && !is_asleep && (is_late || !IS_PROP) {
                scene.wake(world, me);
            }
        });
        Self {
            is_frozen: Some(is_frozen),
            is_asleep,
        }
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        cx.wrapped().touched(contact);
        let Some(player) = cx
            .player()
            .and_then(|player| cx.world.body(player))
            .filter(|_| matches!(contact, Contact::Bumped(_)))
        else {
            return;
        };
        let along = |yaw: f32, share: f32| direction(Vec3::Y * (player.view.y + yaw)) * share;
        let way = (along(0.0, player.command.forward) + along(-90.0, player.command.side))
            .normalize_or_zero();
        if way != Vec3::ZERO && player.ground != Some(cx.me) {
            self.change(cx, |body| {
                let speed = if body.mass() < TOO_HEAVY_TO_PUSH {
                    PUSHED[1] * (PUSHED[0] / body.mass()).min(1.0)
                } else {
                    0.0
                };
                body.set_linvel(
                    body.linvel() + way * (speed - body.linvel().dot(way)).max(0.0),
                    true,
                );
            });
        }
    }

    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        const MOST_SPEED: f32 = 600.0;
        cx.wrapped().damaged(damage);
        let momentum = damage.amount.max(0.0)
            * if damage.kind & Damage::BLAST == 0 {
                150.0
            } else {
                600.0
            };
        let needs = cx.float("forcetoenablemotion");
        if cx.float("damagetoenablemotion") > 0.0 || (needs > 0.0 && momentum >= needs) {
            self.freeze(cx, false);
        }
        if let Some((to, from)) = cx.world.middle(cx.me).zip(
            damage
                .attacker
                .and_then(|attacker| cx.world.middle(attacker)),
        ) {
            self.change(cx, |body| {
                body.apply_impulse(
                    (to - from).normalize_or_zero() * momentum.min(MOST_SPEED * body.mass()),
                    true,
                )
            });
        }
    }

    fn pushed(&mut self, cx: &mut Context, motion: Motion) {
        let seconds = cx.world.tick_length();
        match motion {
            Motion::Velocity(velocity) => self.change(cx, |body| body.set_linvel(velocity, true)),
            Motion::Impulse(velocity) => {
                self.change(cx, |body| body.set_linvel(body.linvel() + velocity, true))
            }
            // The original applies it as a force on 100 kg.
            Motion::Push(velocity) => self.change(cx, |body| {
                body.apply_impulse(velocity * 100.0 * seconds, true)
            }),
            Motion::Teleport { origin, angles } if self.is_frozen.is_some() => {
                cx.world.set_pose(
                    cx.me,
                    angles.map_or(cx.pose().with_origin(origin), |angles| {
                        Pose::new(origin, angles)
                    }),
                );
                self.change(cx, |_| {});
            }
            _ => cx.wrapped().pushed(motion),
        }
    }

    fn removed(&mut self, cx: &mut Context) {
        cx.wrapped().removed();
        let me = cx.me;
        if self.is_frozen.is_some() {
            with_scene(cx, |scene, world| {
                scene.unplace(me);
                scene.things.remove(&me);
                let above = world
                    .bounds(me)
                    .map(|[low, high]| world.within([low.with_z(high.z), high + Vec3::Z * 4.0]));
                above
                    .into_iter()
                    .flatten()
                    .for_each(|thing| scene.wake(world, thing));
            });
        }
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        Vec::from_iter(self.is_frozen.map(|is_frozen| ("frozen", is_frozen.into())))
    }
}

impl<const IS_PROP: bool> Rigid<IS_PROP> {
    /// Wakes it, unless it is frozen.
    fn change(&mut self, cx: &mut Context, change: impl FnOnce(&mut RigidBody)) {
        let me = cx.me;
        if self.is_frozen == Some(false) {
            with_scene(cx, |scene, world| scene.body(world, me).map(change));
            if std::mem::take(&mut self.is_asleep) {
                cx.fire("OnAwakened");
            }
        }
    }

    fn freeze(&mut self, cx: &mut Context, is_frozen: bool) {
        if self.is_frozen != Some(!is_frozen) {
            return;
        }
        let me = cx.me;
        self.is_frozen = Some(is_frozen);
        cx.world.set_loose(me, !is_frozen);
        with_scene(cx, |scene, world| {
            scene
                .things
                .entry(me)
                .and_modify(|thing| thing.is_frozen = is_frozen);
            let body = scene.body(world, me)?;
            body.set_vels(Default::default(), false);
            body.set_body_type(
                if is_frozen {
                    RigidBodyType::Fixed
                } else {
                    RigidBodyType::Dynamic
                },
                true,
            );
            Some(())
        });
        if !is_frozen {
            cx.fire("OnMotionEnabled");
        }
    }
}
