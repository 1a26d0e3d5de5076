//! `phys_hinge`, `phys_ballsocket`, `phys_constraint`, `phys_slideconstraint` and `phys_lengthconstraint`.

use crate::scene::{EDGE, Joint, Scene};
use crate::step::FASTEST;
use crate::with_scene;
use dotbsp_plugin::prelude::*;
use rapier3d::prelude as rapier;
use rapier3d::prelude::{GenericJointBuilder, JointAxesMask, JointAxis};

dotbsp_plugin::register!(
    Constraint<HINGE>,
    Constraint<BALL_SOCKET>,
    Constraint<WELD>,
    Constraint<SLIDER>,
    Constraint<LENGTH>
);

const HINGE: u8 = 0;
const BALL_SOCKET: u8 = 1;
const WELD: u8 = 2;
const SLIDER: u8 = 3;
const LENGTH: u8 = 4;

/// The original's keys for friction have no unit. With this, 1 slows a door in a few seconds.
const FRICTION: f32 = 1000.0;
const NO_COLLISION: i32 = 1;
const STARTS_OFF: i32 = 4;
/// Limits are given as the weight of so many pounds.
const KILOGRAMS_PER_POUND: f32 = 0.4536;

#[derive(Serialize, Deserialize)]
struct Constraint<const KIND: u8> {
    is_on: bool,
}

impl<const KIND: u8> Component for Constraint<KIND> {
    const NAME: &str = ["hinge", "ball_socket", "weld", "slider", "rope_joint"][KIND as usize];
    const KEYS: &[&str] = &[
        "attach1",
        "attach2",
        "forcelimit",
        "torquelimit",
        "hingeaxis",
        "hingefriction",
        "slideaxis",
        "slidefriction",
        "attachpoint",
        "addlength",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnBreak"];
    const INPUTS: &[Input<Self>] = match KIND {
        HINGE => Self::ALL_INPUTS.split_at(1).1,
        SLIDER => Self::ALL_INPUTS.split_at(4).0,
        _ => Self::ALL_INPUTS.split_at(4).0.split_at(1).1,
    };

    fn spawn(_: &mut Context) -> Self {
        Self { is_on: false }
    }

    fn activate(&mut self, cx: &mut Context) {
        self.switch(cx, !cx.flag(STARTS_OFF));
    }

    fn removed(&mut self, cx: &mut Context) {
        self.switch(cx, false);
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![("on", self.is_on.into())]
    }
}

impl<const KIND: u8> Constraint<KIND> {
    /// A slider's own, those of every kind, and a hinge's own.
    const ALL_INPUTS: [Input<Self>; 6] = [
        Input::float("SetVelocity", |_, cx, speed| {
            let velocity = axis(cx, "slideaxis") * speed.clamp(-FASTEST, FASTEST);
            change_free_end(cx, |body| body.set_linvel(velocity, true));
        }),
        Input::void("TurnOn", |joint, cx| joint.switch(cx, true)),
        Input::void("TurnOff", |joint, cx| joint.switch(cx, false)),
        Input::void("Break", |joint, cx| {
            if cx.world.is_alive(cx.me) {
                joint.switch(cx, false);
                cx.fire("OnBreak");
                cx.world.kill(cx.me);
            }
        }),
        Input::float("SetHingeFriction", |_, cx, friction| {
            let me = cx.me;
            with_scene(cx, |scene, _| {
                if let Some(joint) = scene.joints.get(&me)
                    && let Some(joint) = scene.solver.0.impulse_joints.get_mut(joint.handle, true)
                {
                    set_friction(&mut joint.data, friction);
                }
            });
        }),
        Input::float("SetAngularVelocity", |_, cx, degrees| {
            let axis = axis(cx, "hingeaxis");
            change_free_end(cx, |body| {
                body.set_angvel(axis * degrees.to_radians(), true)
            });
        }),
    ];

    fn switch(&mut self, cx: &mut Context, is_on: bool) {
        let me = cx.me;
        if is_on == self.is_on {
            return;
        }
        if !is_on {
            self.is_on = false;
            with_scene(cx, |scene, _| scene.unjoin(me));
            return;
        }
        let (mut joint, points, axis) = Self::shape(cx);
        joint.set_contacts_enabled(!cx.flag(NO_COLLISION));
        let weight = KILOGRAMS_PER_POUND * cx.world.gravity();
        let limits = [
            cx.float("forcelimit") * weight,
            cx.float("torquelimit") * weight,
        ];
        let ends = ends(cx);
        let joined = with_scene(cx, |scene, world| {
            scene.join(world, me, ends, (points, axis), joint, limits)
        });
        self.is_on = joined == Some(true);
    }

    /// The joint, the point at which it holds each end, and its axis.
    fn shape(cx: &Context) -> (rapier::GenericJoint, [Vec3; 2], Vec3) {
        /// A slider stops at its two points, and a length is kept exactly.
        const IS_STRICT: i32 = 2;
        let at = cx.pose().origin;
        let locking = |axes| GenericJointBuilder::new(axes).build();
        match KIND {
            HINGE => {
                let mut joint = locking(JointAxesMask::LOCKED_REVOLUTE_AXES);
                set_friction(&mut joint, cx.float("hingefriction"));
                (joint, [at; 2], axis(cx, "hingeaxis"))
            }
            SLIDER => {
                let (mut joint, way) = (
                    locking(JointAxesMask::LOCKED_PRISMATIC_AXES),
                    axis(cx, "slideaxis"),
                );
                joint.set_motor_velocity(JointAxis::LinX, 0.0, 1e6);
                joint.set_motor_max_force(
                    JointAxis::LinX,
                    cx.float("slidefriction").max(0.0) * FRICTION,
                );
                if cx.flag(IS_STRICT) {
                    // The limits count from where the object now is.
                    let [first, second] = ends(cx);
                    let now = second
                        .or(first)
                        .and_then(|it| cx.world.middle(it))
                        .unwrap_or(at);
                    let [low, high] = [at, cx.vector("slideaxis")].map(|it| (it - now).dot(way));
                    let limits = [low.min(0.0), high.max(0.0)];
                    joint.set_limits(
                        JointAxis::LinX,
                        if second.is_some() {
                            limits
                        } else {
                            [-limits[1], -limits[0]]
                        },
                    );
                }
                (joint, [at; 2], way)
            }
            LENGTH => {
                let far = cx.vector("attachpoint");
                let length = (at.distance(far) + cx.float("addlength")).clamp(0.1, EDGE);
                let mut joint: rapier::GenericJoint = rapier::RopeJointBuilder::new(length).into();
                if cx.flag(IS_STRICT) {
                    joint.set_motor_model(JointAxis::LinX, rapier::MotorModel::AccelerationBased);
                    joint.set_motor_position(JointAxis::LinX, length, 1e5, 1e3);
                }
                (joint, [at, far], Vec3::X)
            }
            BALL_SOCKET => (
                locking(JointAxesMask::LOCKED_SPHERICAL_AXES),
                [at; 2],
                Vec3::Z,
            ),
            _ => (locking(JointAxesMask::LOCKED_FIXED_AXES), [at; 2], Vec3::Z),
        }
    }
}

impl Scene {
    /// Joins two ends as they now stand, each at its point and around an axis. An end that is `None` is
    /// the world. Returns false if neither end is an object, or if one has nothing to hold on to.
    pub fn join(
        &mut self,
        world: &dyn World,
        entity: EntityId,
        ends: [Option<EntityId>; 2],
        (points, axis): ([Vec3; 2], Vec3),
        mut joint: rapier::GenericJoint,
        limits: [f32; 2],
    ) -> bool {
        let has_object = ends
            .iter()
            .flatten()
            .any(|end| self.objects.contains_key(end));
        let is_in_the_map = points.iter().all(|it| it.abs().max_element() < EDGE);
        if !has_object || !is_in_the_map || ends[0] == ends[1] {
            return false;
        }
        let Some(first) = self.anchor(world, ends[0]) else {
            return false;
        };
        let Some(second) = self.anchor(world, ends[1]) else {
            return false;
        };
        let frames = points.map(|at| {
            rapier::Pose::from_parts(at, rapier::Rotation::from_rotation_arc(Vec3::X, axis))
        });
        let solver = &mut self.solver.0;
        joint.set_local_frame1(solver.bodies[first].position().inverse() * frames[0]);
        joint.set_local_frame2(solver.bodies[second].position().inverse() * frames[1]);
        self.joints.insert(
            entity,
            Joint {
                handle: solver.insert_impulse_joint(first, second, joint),
                limits,
            },
        );
        for end in ends.into_iter().flatten() {
            self.wake(world, end);
        }
        true
    }

    pub fn unjoin(&mut self, entity: EntityId) {
        if let Some(joint) = self.joints.remove(&entity) {
            self.solver.0.remove_impulse_joint(joint.handle);
            self.needs_step = true;
        }
    }
}

/// The direction from the entity to the point that a key holds; up if the key is absent.
pub fn axis(cx: &Context, key: &str) -> Vec3 {
    let toward = if cx.text(key).is_empty() {
        Vec3::Z
    } else {
        cx.vector(key) - cx.pose().origin
    };
    toward.normalize_or(Vec3::Z)
}

/// If both ends are free to move, it changes the second.
fn change_free_end(cx: &mut Context, change: impl FnOnce(&mut rapier::RigidBody)) {
    let free = ends(cx)
        .into_iter()
        .flatten()
        .rfind(|&end| cx.world.is_loose(end));
    with_scene(cx, |scene, world| scene.body(world, free?).map(change));
}

pub fn ends(cx: &Context) -> [Option<EntityId>; 2] {
    ["attach1", "attach2"].map(|key| cx.named_by(cx.me, key))
}

fn set_friction(joint: &mut rapier::GenericJoint, friction: f32) {
    joint
        .set_motor_velocity(JointAxis::AngX, 0.0, 1e6)
        .set_motor_max_force(JointAxis::AngX, friction.max(0.0) * FRICTION);
}
