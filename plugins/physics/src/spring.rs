//! `phys_spring`: pulls or pushes two points toward a distance.

use crate::joint::ends;
use crate::scene::EDGE;
use crate::with_scene;
use dotbsp_plugin::prelude::*;
use rapier3d::prelude::{GenericJoint, JointAxis, MotorModel, SpringJointBuilder};

dotbsp_plugin::register!(Spring);

const STIFFEST: f32 = 1e7;
/// The solver takes a spring with neither a constant nor damping for a rigid rod, so it gets this damping.
const SLACK: f32 = 1e-3;

#[derive(Serialize, Deserialize)]
struct Spring {
    length: f32,
    constant: f32,
    damping: f32,
}

impl Component for Spring {
    const NAME: &str = "spring";
    const KEYS: &[&str] = &[
        "attach1",
        "attach2",
        "springaxis",
        "length",
        "constant",
        "damping",
        "breaklength",
    ];
    const INPUTS: &[Input<Self>] = &[
        Input::float("SetSpringConstant", |it, cx, constant| {
            it.constant = constant;
            it.retune(cx);
        }),
        Input::float("SetSpringLength", |it, cx, length| {
            it.length = length;
            it.retune(cx);
        }),
        Input::float("SetSpringDamping", |it, cx, damping| {
            it.damping = damping;
            it.retune(cx);
        }),
    ];

    /// With no length, it rests as it was placed.
    fn spawn(cx: &mut Context) -> Self {
        Self {
            length: cx.float_or("length", cx.pose().origin.distance(cx.vector("springaxis"))),
            constant: cx.float("constant"),
            damping: cx.float("damping"),
        }
    }

    fn activate(&mut self, cx: &mut Context) {
        let (me, ends, points) = (cx.me, ends(cx), [cx.pose().origin, cx.vector("springaxis")]);
        let mut joint = SpringJointBuilder::new(1.0, 0.0, 0.0)
            .spring_model(MotorModel::ForceBased)
            .into();
        self.tune(&mut joint);
        with_scene(cx, |scene, world| {
            scene.join(world, me, ends, (points, Vec3::X), joint, [0.0; 2])
        });
        if cx.float("breaklength") > 0.0 {
            cx.think_in(0.1);
        }
    }

    fn think(&mut self, cx: &mut Context) {
        let me = cx.me;
        let length =
            with_scene(cx, |scene, _| {
                let solver = &scene.solver.0;
                let joint = solver.impulse_joints.get(scene.joints.get(&me)?.handle)?;
                let first = *solver.bodies[joint.body1()].position() * joint.data.local_anchor1();
                Some(first.distance(
                    *solver.bodies[joint.body2()].position() * joint.data.local_anchor2(),
                ))
            });
        if length.flatten() > Some(cx.float("breaklength")) {
            cx.world.kill(me);
        } else {
            cx.think_in(0.1);
        }
    }

    fn removed(&mut self, cx: &mut Context) {
        let me = cx.me;
        with_scene(cx, |scene, _| scene.unjoin(me));
    }
}

impl Spring {
    fn tune(&self, joint: &mut GenericJoint) {
        let [constant, damping] = [self.constant, self.damping].map(|it| it.clamp(0.0, STIFFEST));
        let damping = if constant == 0.0 {
            damping.max(SLACK)
        } else {
            damping
        };
        joint.set_motor_position(
            JointAxis::LinX,
            self.length.clamp(0.0, EDGE),
            constant,
            damping,
        );
    }

    fn retune(&self, cx: &mut Context) {
        let me = cx.me;
        with_scene(cx, |scene, _| {
            scene.needs_step = true;
            let joint = scene
                .solver
                .0
                .impulse_joints
                .get_mut(scene.joints.get(&me)?.handle, true)?;
            self.tune(&mut joint.data);
            Some(())
        });
    }
}
