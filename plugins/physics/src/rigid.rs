//! Wraps the built-in prop and breakable, so that physics props and physboxes move.

use crate::scene::Object;
use crate::{Physics, with_scene};
use dotbsp_plugin::component::direction;
use dotbsp_plugin::prelude::*;
use rapier3d::prelude::{RigidBody, RigidBodyType};

dotbsp_plugin::register!(Rigid<false>, Rigid<true>);

/// In kilograms for each cubic unit of its bounds, where nothing gives a mass: about a wooden crate.
const DENSITY: f32 = 0.000_5;
const HEAVIEST: f32 = 50_000.0;
/// A player pushes objects up to this mass at [`PUSH_SPEED`], and heavier ones more slowly.
const EASILY_PUSHED_MASS: f32 = 60.0;
const PUSH_SPEED: f32 = 160.0;
const TOO_HEAVY_TO_PUSH: f32 = 600.0;

#[derive(Serialize, Deserialize)]
struct Rigid<const IS_PROP: bool> {
    /// `None` for an entity that physics leaves alone.
    is_frozen: Option<bool>,
    /// Its flag made it start asleep, and it has yet to fire `OnAwakened`.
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
        Input::void("Wake", Self::wake),
        Input::void("Sleep", |rigid, cx| rigid.change(cx, RigidBody::sleep)),
    ];

    /// A prop that the map placed starts asleep: its stand-in may not fit where its model did.
    /// One that [hangs](is_hanging) is woken once the round has started.
    fn spawn(cx: &mut Context) -> Self {
        let is_a_box =
            cx.class_starts_with("func_physbox") || cx.class_starts_with("func_pushable");
        let Some(shape) = cx
            .world
            .physical_shape(cx.me)
            .filter(|shape| shape.is_rigid || is_a_box)
            .cloned()
        else {
            return Self {
                is_frozen: None,
                is_asleep: false,
            };
        };
        let is_frozen = cx.flag(Self::STARTS_FROZEN)
            || cx.float("damagetoenablemotion") > 0.0
            || cx.float("forcetoenablemotion") > 0.0;
        let mass = shape
            .mass
            .unwrap_or((shape.bounds[1] - shape.bounds[0]).element_product() * DENSITY);
        let mass = (mass * cx.float_or("massScale", 1.0)).clamp(0.1, HEAVIEST);
        let built_round = cx
            .with_game(|physics: &mut Physics, _| physics.built)
            .flatten();
        let is_spawned_in_play = built_round == Some(cx.world.round());
        let is_asleep = cx.flag(Self::STARTS_ASLEEP);
        let me = cx.me;
        cx.world.set_loose(me, !is_frozen);
        with_scene(cx, |scene, world| {
            scene.objects.insert(
                me,
                Object {
                    mass,
                    is_frozen,
                    placed: None,
                },
            );
            if !is_frozen && !is_asleep && (is_spawned_in_play || !IS_PROP) {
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
        if !matches!(contact, Contact::Bumped(_)) {
            return;
        }
        let Some(player) = cx.player().and_then(|player| cx.world.body(player)) else {
            return;
        };
        let along = |yaw: f32, share: f32| direction(Vec3::Y * (player.view.y + yaw)) * share;
        let way = (along(0.0, player.command.forward) + along(-90.0, player.command.side))
            .normalize_or_zero();
        if way != Vec3::ZERO && player.ground != Some(cx.me) {
            self.change(cx, |body| {
                let speed = if body.mass() < TOO_HEAVY_TO_PUSH {
                    PUSH_SPEED * (EASILY_PUSHED_MASS / body.mass()).min(1.0)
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
        const MAX_SPEED: f32 = 600.0;
        cx.wrapped().damaged(damage);
        let is_blast = damage.kind & Damage::BLAST != 0;
        let momentum_per_damage = if is_blast { 600.0 } else { 150.0 };
        let momentum = damage.amount.max(0.0) * momentum_per_damage;
        let needs = cx.float("forcetoenablemotion");
        if Self::is_below_health_threshold(cx) || (needs > 0.0 && momentum >= needs) {
            self.freeze(cx, false);
        }
        // The solver has dealt with the push of a collision.
        if damage.kind != Damage::CRUSH
            && let Some(attacker) = damage.attacker
            && let Some(from) = cx.world.middle(attacker)
            && let Some(to) = cx.world.middle(cx.me)
        {
            self.change(cx, |body| {
                body.apply_impulse(
                    (to - from).normalize_or_zero() * momentum.min(MAX_SPEED * body.mass()),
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
                let pose = match angles {
                    Some(angles) => Pose::new(origin, angles),
                    None => cx.pose().with_origin(origin),
                };
                cx.world.set_pose(cx.me, pose);
                self.wake(cx);
            }
            _ => cx.wrapped().pushed(motion),
        }
    }

    fn removed(&mut self, cx: &mut Context) {
        cx.wrapped().removed();
        let me = cx.me;
        if self.is_frozen.is_some() {
            with_scene(cx, |scene, world| {
                scene.remove_body(me);
                scene.objects.remove(&me);
                if let Some([low, high]) = world.bounds(me) {
                    for above in world.within([low.with_z(high.z), high + Vec3::Z * 4.0]) {
                        scene.wake(world, above);
                    }
                }
            });
        }
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        match self.is_frozen {
            Some(is_frozen) => vec![("frozen", is_frozen.into())],
            None => Vec::new(),
        }
    }
}

impl<const IS_PROP: bool> Rigid<IS_PROP> {
    const STARTS_ASLEEP: i32 = if IS_PROP { 1 } else { 4096 };
    const STARTS_FROZEN: i32 = if IS_PROP { 8 } else { 32768 };

    /// `damagetoenablemotion` is a health, not a damage. The wrapped component shares what is left.
    fn is_below_health_threshold(cx: &Context) -> bool {
        let Some(&Value::Int(health)) = cx.world.shared_value(cx.me) else {
            return false;
        };
        let threshold = cx.int("damagetoenablemotion");
        // As in the engine, a prop with no health counts as below it, and a physbox does not.
        threshold > 0 && health < threshold && (IS_PROP || health > 0)
    }

    fn wake(&mut self, cx: &mut Context) {
        self.change(cx, |_| {});
    }

    /// Wakes its rigid body and changes it. Does nothing while it is frozen.
    fn change(&mut self, cx: &mut Context, change: impl FnOnce(&mut RigidBody)) {
        let me = cx.me;
        if self.is_frozen == Some(false) {
            with_scene(cx, |scene, world| scene.body(world, me).map(change));
            if self.is_asleep {
                self.is_asleep = false;
                cx.fire("OnAwakened");
            }
        }
    }

    fn freeze(&mut self, cx: &mut Context, is_frozen: bool) {
        if self.is_frozen.is_none() || self.is_frozen == Some(is_frozen) {
            return;
        }
        let me = cx.me;
        self.is_frozen = Some(is_frozen);
        cx.world.set_loose(me, !is_frozen);
        with_scene(cx, |scene, world| {
            if let Some(object) = scene.objects.get_mut(&me) {
                object.is_frozen = is_frozen;
            }
            let body_type = if is_frozen {
                RigidBodyType::Fixed
            } else {
                RigidBodyType::Dynamic
            };
            if let Some(body) = scene.body(world, me) {
                body.set_vels(Default::default(), false);
                body.set_body_type(body_type, true);
            }
        });
        if !is_frozen {
            cx.fire("OnMotionEnabled");
        }
    }
}

/// Whether a prop has nothing under it. One that has a name and starts asleep waits for the map's logic.
pub fn is_hanging(world: &dyn World, entity: EntityId) -> bool {
    const GAP: f32 = 2.0;
    let Some([low, high]) = world.bounds(entity) else {
        return false;
    };
    let flags = Value::from(world.key(entity, "spawnflags"))
        .as_int()
        .unwrap_or(0);
    let waits = flags & Rigid::<true>::STARTS_ASLEEP != 0 && !world.name(entity).is_empty();
    let sole = [low, high.with_z(low.z + 1.0)];
    world.component(entity) == Some("prop")
        && !waits
        && world
            .sweep_hull(Vec3::Z * GAP, Vec3::NEG_Z * GAP, sole, &[entity])
            .is_none()
        && world
            .within([low - Vec3::Z * GAP, high.with_z(low.z)])
            .iter()
            .all(|&it| it == entity)
}
