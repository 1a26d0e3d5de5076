//! `phys_thruster`, `phys_torque`, `phys_motor` and `phys_keepupright`: drives, which act on an object while on.

use crate::joint::axis;
use crate::scene::Scene;
use crate::with_scene;
use dotbsp_plugin::prelude::*;
use rapier3d::prelude::{GenericJointBuilder, JointAxesMask, RigidBody};

dotbsp_plugin::register!(Thruster, Torque, Motor, Upright);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Drive {
    object: EntityId,
    kind: Kind,
}

/// Points are in the object's own space, and so are the directions that turn with it.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Kind {
    Thrust {
        force: Vec3,
        at: Vec3,
        flags: i32,
    },
    Spin {
        axis: Vec3,
        /// In radians a second.
        speed: f32,
        /// In radians a second, each second.
        acceleration: f32,
    },
    Upright {
        own_up: Vec3,
        goal: Vec3,
        limit: f32,
    },
    /// In radians a second, each second, around its direction.
    Twist(Vec3),
}

const STARTS_ON: i32 = 1;
const APPLIES_FORCE: i32 = 2;
const APPLIES_TORQUE: i32 = 4;
const TURNS_WITH_IT: i32 = 8;
const IGNORES_MASS: i32 = 16;
const IGNORES_POSITION: i32 = 32;

impl Drive {
    /// Staying upright does not keep an object awake.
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
                let mut impulse = force * seconds;
                if has(IGNORES_MASS) {
                    impulse *= body.mass();
                }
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
            Kind::Spin {
                axis,
                speed,
                acceleration,
            } => {
                let axis = turn * axis;
                let max_change = acceleration * seconds;
                let change = (speed - body.angvel().dot(axis)).clamp(-max_change, max_change);
                body.set_angvel(body.angvel() + axis * change, true);
            }
            Kind::Twist(twist) => body.set_angvel(body.angvel() + twist * seconds, true),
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
            .retain(|_, drive| self.objects.contains_key(&drive.object));
        for drive in Vec::from_iter(self.drives.values().copied()) {
            let Some(handle) = self.handle(world, drive.object) else {
                continue;
            };
            let body = &mut self.solver.0.bodies[handle];
            if body.is_dynamic() && (drive.wakes() || !body.is_sleeping()) {
                drive.apply(body, seconds);
            }
        }
    }
}

/// What a drive is attached to, which is fixed as the map starts.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Mount {
    object: EntityId,
    /// The drive's own pose, in the object's space.
    pose: Pose,
}

fn mount(cx: &Context) -> Option<Mount> {
    let object = cx.named_by(cx.me, "attach1")?;
    let pose = cx.pose().relative_to(&cx.world.pose(object)?);
    Some(Mount { object, pose })
}

/// A drive that is attached to nothing stays off.
fn switch_on(cx: &mut Context, mount: Option<Mount>, kind: Kind) {
    let Some(Mount { object, .. }) = mount else {
        return switch_off(cx);
    };
    let me = cx.me;
    cx.set_enabled(true);
    with_scene(cx, |scene, world| {
        scene.drives.insert(me, Drive { object, kind });
        scene.wake(world, object);
    });
}

fn switch_off(cx: &mut Context) {
    let me = cx.me;
    cx.set_enabled(false);
    with_scene(cx, |scene, _| scene.drives.remove(&me));
}

#[derive(Serialize, Deserialize)]
struct Thruster {
    mount: Option<Mount>,
    scale: f32,
}

impl Component for Thruster {
    const NAME: &str = "thruster";
    const KEYS: &[&str] = &["attach1", "force", "forcetime", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Activate", Self::start),
        Input::void("Deactivate", |_, cx| switch_off(cx)),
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
        switch_off(cx);
    }

    fn removed(&mut self, cx: &mut Context) {
        switch_off(cx);
    }
}

impl Thruster {
    fn start(&mut self, cx: &mut Context) {
        let own = self.mount.map(|mount| mount.pose).unwrap_or_default();
        let way = if cx.flag(TURNS_WITH_IT) {
            own.forward()
        } else {
            cx.pose().forward()
        };
        let force = way * cx.float("force") * self.scale;
        if force.is_finite() {
            let thrust = Kind::Thrust {
                force,
                at: own.origin,
                flags: cx.int("spawnflags"),
            };
            switch_on(cx, self.mount, thrust);
        } else {
            switch_off(cx);
        }
        let seconds = cx.float("forcetime");
        if seconds > 0.0 {
            cx.think_in(seconds);
        } else {
            cx.world.think_in(cx.me, None);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Torque(Option<Mount>);

impl Component for Torque {
    const NAME: &str = "torque";
    const KEYS: &[&str] = &["attach1", "force", "forcetime", "axis", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Activate", |torque, cx| torque.start(cx, 1.0)),
        Input::void("Deactivate", |_, cx| switch_off(cx)),
        Input::float("Scale", Self::start),
    ];

    fn spawn(cx: &mut Context) -> Self {
        cx.set_enabled(false);
        Self(None)
    }

    fn activate(&mut self, cx: &mut Context) {
        self.0 = mount(cx);
        if cx.flag(STARTS_ON) {
            self.start(cx, 1.0);
        }
    }

    fn think(&mut self, cx: &mut Context) {
        switch_off(cx);
    }

    fn removed(&mut self, cx: &mut Context) {
        switch_off(cx);
    }
}

impl Torque {
    fn start(&mut self, cx: &mut Context, scale: f32) {
        let degrees = (cx.float("force") * scale).clamp(-1e5, 1e5);
        if degrees.is_finite() {
            switch_on(
                cx,
                self.0,
                Kind::Twist(axis(cx, "axis") * degrees.to_radians()),
            );
        }
        let seconds = Some(cx.float("forcetime")).filter(|&it| it > 0.0);
        cx.world.think_in(cx.me, seconds);
    }
}

#[derive(Serialize, Deserialize)]
struct Motor {
    mount: Option<Mount>,
    /// In its object's space.
    axis: Vec3,
    speed: f32,
}

impl Component for Motor {
    const NAME: &str = "motor";
    const KEYS: &[&str] = &["attach1", "speed", "spinup", "axis", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("TurnOn", Self::start),
        Input::void("TurnOff", |_, cx| switch_off(cx)),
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
        let Some(Mount { object, .. }) = self.mount else {
            return;
        };
        let Some(pose) = cx.world.pose(object) else {
            return;
        };
        let me = cx.me;
        let at = cx.pose().origin;
        let axis = axis(cx, "axis");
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
                    [None, Some(object)],
                    ([at; 2], axis),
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
        switch_off(cx);
        with_scene(cx, |scene, _| scene.unjoin(me));
    }
}

impl Motor {
    fn start(&mut self, cx: &mut Context) {
        let speed = self.speed.clamp(-3600.0, 3600.0).to_radians();
        if !speed.is_finite() {
            return switch_off(cx);
        }
        let spin = Kind::Spin {
            axis: self.axis,
            speed,
            acceleration: speed.abs().max(1.0) / cx.float("spinup").max(0.01),
        };
        switch_on(cx, self.mount, spin);
    }
}

#[derive(Serialize, Deserialize)]
struct Upright {
    mount: Option<Mount>,
    /// The degrees a second by which it can change the spin in one tick.
    limit: f32,
}

impl Component for Upright {
    const NAME: &str = "upright";
    const KEYS: &[&str] = &["attach1", "angularlimit", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("TurnOn", Self::start),
        Input::void("TurnOff", |_, cx| switch_off(cx)),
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
        switch_off(cx);
    }
}

impl Upright {
    fn start(&mut self, cx: &mut Context) {
        let kind = Kind::Upright {
            own_up: Vec3::Z,
            goal: cx.pose().turn(Vec3::Z),
            limit: self.limit.max(0.0).to_radians(),
        };
        switch_on(cx, self.mount, kind);
    }
}
