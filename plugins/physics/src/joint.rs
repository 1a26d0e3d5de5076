//! `phys_hinge`, `phys_ballsocket` and `phys_constraint`.

use crate::scene::{Joint, Scene};
use crate::with_scene;
use dotbsp_plugin::prelude::*;
use rapier3d::prelude as rapier;
use rapier3d::prelude::{GenericJointBuilder, JointAxesMask, JointAxis};

dotbsp_plugin::register!(Constraint<HINGE>, Constraint<BALL_SOCKET>, Constraint<WELD>);

const HINGE: u8 = 0;
const BALL_SOCKET: u8 = 1;
const WELD: u8 = 2;

const NO_COLLISION: i32 = 1;
const STARTS_OFF: i32 = 4;
/// Limits are given as the weight of so many pounds.
const KILOGRAMS_PER_POUND: f32 = 0.4536;

#[derive(Serialize, Deserialize)]
struct Constraint<const KIND: u8> {
    is_on: bool,
}

impl<const KIND: u8> Component for Constraint<KIND> {
    const NAME: &str = ["hinge", "ball_socket", "weld"][KIND as usize];
    const KEYS: &[&str] = &[
        "attach1",
        "attach2",
        "forcelimit",
        "torquelimit",
        "hingeaxis",
        "hingefriction",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnBreak"];
    const INPUTS: &[Input<Self>] = if KIND == HINGE {
        &Self::ALL_INPUTS
    } else {
        Self::ALL_INPUTS.split_at(3).0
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
    const ALL_INPUTS: [Input<Self>; 5] = [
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
            let ends = ends(cx);
            with_scene(cx, |scene, world| {
                // If both ends are free to move, the second one turns.
                let turned = ends.into_iter().flatten().rfind(|&end| world.is_loose(end));
                if let Some(turned) = turned
                    && let Some(body) = scene.body(world, turned)
                {
                    body.set_angvel(axis * degrees.to_radians(), true);
                }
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
        let locked = [
            JointAxesMask::LOCKED_REVOLUTE_AXES,
            JointAxesMask::LOCKED_SPHERICAL_AXES,
            JointAxesMask::LOCKED_FIXED_AXES,
        ];
        let mut joint = GenericJointBuilder::new(locked[KIND as usize])
            .contacts_enabled(!cx.flag(NO_COLLISION))
            .build();
        if KIND == HINGE {
            set_friction(&mut joint, cx.float("hingefriction"));
        }
        let weight = KILOGRAMS_PER_POUND * cx.world.gravity();
        let limits = [
            cx.float("forcelimit") * weight,
            cx.float("torquelimit") * weight,
        ];
        let at = cx.pose().origin;
        let axis = axis(cx, "hingeaxis");
        let ends = ends(cx);
        let joined = with_scene(cx, |scene, world| {
            scene.join(world, me, ends, (at, axis), joint, limits)
        });
        self.is_on = joined == Some(true);
    }
}

impl Scene {
    /// Joins two ends as they now stand, at a point and around an axis. An end that is `None` is
    /// the world. Returns false if neither end is an object, or if one has nothing to hold on to.
    pub fn join(
        &mut self,
        world: &dyn World,
        entity: EntityId,
        ends: [Option<EntityId>; 2],
        (at, axis): (Vec3, Vec3),
        mut joint: rapier::GenericJoint,
        limits: [f32; 2],
    ) -> bool {
        let has_object = ends
            .iter()
            .flatten()
            .any(|end| self.objects.contains_key(end));
        if !has_object || ends[0] == ends[1] {
            return false;
        }
        let Some(first) = self.anchor(world, ends[0]) else {
            return false;
        };
        let Some(second) = self.anchor(world, ends[1]) else {
            return false;
        };
        let frame =
            rapier::Pose::from_parts(at, rapier::Rotation::from_rotation_arc(Vec3::X, axis));
        let solver = &mut self.solver.0;
        joint.set_local_frame1(solver.bodies[first].position().inverse() * frame);
        joint.set_local_frame2(solver.bodies[second].position().inverse() * frame);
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

fn ends(cx: &Context) -> [Option<EntityId>; 2] {
    ["attach1", "attach2"].map(|key| cx.named_by(cx.me, key))
}

fn set_friction(joint: &mut rapier::GenericJoint, friction: f32) {
    /// The original's key has no unit. With this, 1 slows a door in a few seconds.
    const TORQUE: f32 = 1000.0;
    joint
        .set_motor_velocity(JointAxis::AngX, 0.0, 1e6)
        .set_motor_max_force(JointAxis::AngX, friction.max(0.0) * TORQUE);
}
