//! `phys_thruster`, `phys_motor` and `phys_keepupright`: what keeps acting on a thing while it is on.

use crate::joint::axis;
use crate::scene::Scene;
use crate::with_scene;
use dotbsp_plugin::prelude::*;
use rapier3d::prelude::{GenericJointBuilder, JointAxesMask, RigidBody};

dotbsp_plugin::register!(Thruster, Motor, Upright);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Drive {
    thing: EntityId,
    kind: Kind,
}

/// Points, and directions that turn with the thing, are in its space.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Kind {
    Thrust {
        force: Vec3,
        at: Vec3,
        flags: i32,
    },
    /// Radians a second, and how fast that may change.
    Spin {
        axis: Vec3,
        speed: f32,
        gain: f32,
    },
    Upright {
        own_up: Vec3,
        goal: Vec3,
        limit: f32,
    },
}

const STARTS_ON: i32 = 1;
const APPLIES_FORCE: i32 = 2;
const APPLIES_TORQUE: i32 = 4;
const TURNS_WITH_IT: i32 = 8;
const IGNORES_MASS: i32 = 16;
const IGNORES_POSITION: i32 = 32;

impl Drive {
    /// Staying upright does not keep a thing awake.
    pub fn wakes(&self) -> bool {
        !matches!(self.kind, Kind::Upright { .. })
    }

    fn apply(&self, body: &mut RigidBody, seconds: f32) {
        let turn = *body.rotation();
        match self.kind {
            Kind::Thrust { force, at, flags } => {
                let has = |flag: i32| flags & flag != 0;
                let force = if has(TURNS_WITH_IT) {
                    turn * force
                } else {
                    force
                };
                let impulse = force * seconds * if has(IGNORES_MASS) { body.mass() } else { 1.0 };
                if has(APPLIES_TORQUE) && !has(IGNORES_POSITION) {
                    body.apply_torque_impulse(
                        (*body.position() * at - body.center_of_mass()).cross(impulse),
                        true,
                    );
                }
                if has(APPLIES_FORCE) {
                    body.apply_impulse(impulse, true);
                }
            }
            Kind::Spin { axis, speed, gain } => {
                let (axis, most) = (turn * axis, gain * seconds);
                body.set_angvel(
                    body.angvel() + axis * (speed - body.angvel().dot(axis)).clamp(-most, most),
                    true,
                );
            }
            Kind::Upright {
                own_up,
                goal,
                limit,
            } => {
                /// The share of its tilt that it tries to undo in a second.
                const EAGERNESS: f32 = 8.0;
                let tilting = body.angvel().reject_from_normalized(goal);
                let change = (turn * own_up).cross(goal) * EAGERNESS - tilting;
                body.set_angvel(body.angvel() + change.clamp_length_max(limit), false);
            }
        }
    }
}

impl Scene {
    pub fn apply_drives(&mut self, world: &dyn World, seconds: f32) {
        self.drives
            .retain(|_, drive| self.things.contains_key(&drive.thing));
        for drive in Vec::from_iter(self.drives.values().copied()) {
            let handle = self.handle(world, drive.thing);
            let body = handle.map(|handle| &mut self.solver.0.bodies[handle]);
            if let Some(body) =
                body.filter(|body| body.is_dynamic() && (drive.wakes() || !body.is_sleeping()))
            {
                drive.apply(body, seconds);
            }
        }
    }
}

/// A drive's thing, and its own pose relative to that, both fixed as the map starts.
type Mount = Option<(EntityId, Pose)>;

fn mount(cx: &Context) -> Mount {
    let thing = cx.named_by(cx.me, "attach1")?;
    Some((thing, cx.pose().relative_to(&cx.world.pose(thing)?)))
}

/// `None` switches it off.
fn set(cx: &mut Context, mount: Mount, kind: Option<Kind>) {
    let (me, drive) = (
        cx.me,
        mount
            .zip(kind)
            .map(|((thing, _), kind)| Drive { thing, kind }),
    );
    cx.set_enabled(drive.is_some());
    with_scene(cx, |scene, world| match drive {
        Some(drive) => {
            scene.drives.insert(me, drive);
            scene.wake(world, drive.thing);
        }
        None => _ = scene.drives.remove(&me),
    });
}

#[derive(Serialize, Deserialize)]
struct Thruster {
    mount: Mount,
    scale: f32,
}

impl Component for Thruster {
    const NAME: &str = "thruster";
    const KEYS: &[&str] = &["attach1", "force", "forcetime", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Activate", Self::start),
        Input::void("Deactivate", Self::think),
        Input::float("Scale", |thruster, cx, scale| {
            thruster.scale = scale;
            thruster.start(cx);
        }),
    ];

    fn spawn(cx: &mut Context) -> Self {
        cx.set_enabled(false);
        Self {
            mount: None,
            scale: 1.0,
        }
    }

    fn activate(&mut self, cx: &mut Context) {
        self.mount = mount(cx);
        if cx.flag(STARTS_ON) {
            self.start(cx);
        }
    }

    fn think(&mut self, cx: &mut Context) {
        set(cx, None, None);
    }

    fn removed(&mut self, cx: &mut Context) {
        set(cx, None, None);
    }
}

impl Thruster {
    fn start(&mut self, cx: &mut Context) {
        let own = self.mount.map(|(_, own)| own).unwrap_or_default();
        let way = if cx.flag(TURNS_WITH_IT) {
            own.forward()
        } else {
            cx.pose().forward()
        };
        let force = Some(way * cx.float("force") * self.scale).filter(|force| force.is_finite());
        set(
            cx,
            self.mount,
            force.map(|force| Kind::Thrust {
                force,
                at: own.origin,
                flags: cx.int("spawnflags"),
            }),
        );
        cx.world.think_in(
            cx.me,
            Some(cx.float("forcetime")).filter(|&seconds| seconds > 0.0),
        );
    }
}

#[derive(Serialize, Deserialize)]
struct Motor {
    mount: Mount,
    /// In its thing's space.
    axis: Vec3,
    speed: f32,
}

impl Component for Motor {
    const NAME: &str = "motor";
    const KEYS: &[&str] = &["attach1", "speed", "spinup", "axis", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("TurnOn", Self::start),
        Input::void("TurnOff", |_, cx| set(cx, None, None)),
        Input::float("SetSpeed", |motor, cx, speed| {
            motor.speed = speed;
            if cx.is_enabled() {
                motor.start(cx);
            }
        }),
    ];

    fn spawn(cx: &mut Context) -> Self {
        cx.set_enabled(false);
        Self {
            mount: None,
            axis: Vec3::Z,
            speed: cx.float("speed"),
        }
    }

    fn activate(&mut self, cx: &mut Context) {
        const NO_WORLD_COLLISION: i32 = 2;
        const HINGES: i32 = 4;
        self.mount = mount(cx);
        let Some((thing, pose)) = self
            .mount
            .and_then(|(thing, _)| Some((thing, cx.world.pose(thing)?)))
        else {
            return;
        };
        let (me, at, axis) = (cx.me, cx.pose().origin, axis(cx, "axis"));
        self.axis = Pose::at(axis)
            .relative_to(&pose.with_origin(Vec3::ZERO))
            .origin;
        if cx.flag(HINGES) {
            let hinge = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES)
                .contacts_enabled(!cx.flag(NO_WORLD_COLLISION));
            with_scene(cx, |scene, world| {
                scene.join(
                    world,
                    me,
                    [None, Some(thing)],
                    (at, axis),
                    hinge.build(),
                    [0.0; 2],
                )
            });
        }
        if cx.flag(STARTS_ON) {
            self.start(cx);
        }
    }

    fn removed(&mut self, cx: &mut Context) {
        let me = cx.me;
        set(cx, None, None);
        with_scene(cx, |scene, _| scene.unjoin(me));
    }
}

impl Motor {
    fn start(&mut self, cx: &mut Context) {
        let speed = self.speed.clamp(-3600.0, 3600.0).to_radians();
        let gain = speed.abs().max(1.0) / cx.float("spinup").max(0.01);
        set(
            cx,
            self.mount,
            speed.is_finite().then_some(Kind::Spin {
                axis: self.axis,
                speed,
                gain,
            }),
        );
    }
}

#[derive(Serialize, Deserialize)]
struct Upright {
    mount: Mount,
    /// The degrees a second by which it can change the spin in one tick.
    limit: f32,
}

impl Component for Upright {
    const NAME: &str = "upright";
    const KEYS: &[&str] = &["attach1", "angularlimit", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("TurnOn", Self::start),
        Input::void("TurnOff", Self::removed),
        Input::float("SetAngularLimit", |upright, cx, limit| {
            upright.limit = limit;
            if cx.is_enabled() {
                upright.start(cx);
            }
        }),
    ];

    fn spawn(cx: &mut Context) -> Self {
        cx.set_enabled(false);
        Self {
            mount: None,
            limit: cx.float_or("angularlimit", 15.0),
        }
    }

    fn activate(&mut self, cx: &mut Context) {
        const STARTS_OFF: i32 = 1;
        self.mount = mount(cx);
        if !cx.flag(STARTS_OFF) {
            self.start(cx);
        }
    }

    fn removed(&mut self, cx: &mut Context) {
        set(cx, None, None);
    }
}

impl Upright {
    fn start(&mut self, cx: &mut Context) {
        let kind = Kind::Upright {
            own_up: Vec3::Z,
            goal: cx.pose().turn(Vec3::Z),
            limit: self.limit.max(0.0).to_radians(),
        };
        set(cx, self.mount, Some(kind));
    }
}
