//! `linked_portal_door`: an opening that carries a body to its partner.

use dotbsp_plugin::component::{
    BodyState, Component, Context, EntityId, Input, Motion, Pose, Roles, Value, Vec3,
};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(PortalDoor);

/// A body that will come this near to the opening in the next tick goes through now. The engine
/// cuts a hole in the wall behind a door; here that wall stays, and would take the body's speed.
const ENTRY_GAP: f32 = 1.0;
/// How far in front of the partner a body arrives.
const EXIT_GAP: f32 = 2.0;
/// In units a second. A slower body only drifts along the opening.
const LEAST_APPROACH: f32 = 1.0;
const USUAL_HALF_SIZE: f32 = 128.0;

/// It is open while its entity is enabled.
#[derive(Serialize, Deserialize)]
struct PortalDoor {
    partner: Option<EntityId>,
}

impl Component for PortalDoor {
    const NAME: &str = "portal_door";
    const KEYS: &[&str] = &["partnername", "width", "height", "startactive"];
    const OUTPUTS: &[&str] = &[
        "OnOpen",
        "OnClose",
        "OnEntityTeleportFromMe",
        "OnPlayerTeleportFromMe",
        "OnEntityTeleportToMe",
        "OnPlayerTeleportToMe",
    ];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Open", |door, cx| door.switch(cx, true)),
        Input::void("Close", |door, cx| door.switch(cx, false)),
        Input::text("SetPartner", |door, cx, name| {
            door.partner = door_named(cx, name);
            cx.world.set_key(cx.me, "partnername", name);
        }),
    ];

    fn spawn(cx: &mut Context) -> Self {
        cx.set_enabled(cx.int("startactive") != 0);
        Self { partner: None }
    }

    fn activate(&mut self, cx: &mut Context) {
        self.partner = door_named(cx, cx.text("partnername"));
        if let Some(partner) = self.partner
            && cx.is_enabled()
        {
            open_end(cx, cx.me);
            open_end(cx, partner);
        }
    }

    fn think(&mut self, cx: &mut Context) {
        if !cx.is_enabled() {
            return;
        }
        cx.think_in(0.0);
        let Some(partner) = self.partner else { return };
        for index in 0..cx.world.players().len() {
            let player = cx.world.players()[index];
            if let Some(body) = cx.world.body(player)
                && let Some([low, high]) = cx.world.bounds(player)
                && body.is_alive
                && is_entering(cx, &body, (high - low) / 2.0)
            {
                carry(cx, partner, player, &body, (high - low) / 2.0);
            }
        }
    }
}

impl PortalDoor {
    /// The two ends open and close together.
    fn switch(&self, cx: &mut Context, is_open: bool) {
        for end in std::iter::once(cx.me).chain(self.partner) {
            let was_open = cx.world.is_enabled(end);
            if is_open {
                open_end(cx, end);
            } else {
                cx.world.set_enabled(end, false);
            }
            if was_open != is_open {
                let output = if is_open { "OnOpen" } else { "OnClose" };
                fire_from(cx, end, output, cx.roles.activator);
            }
        }
    }
}

fn door_named(cx: &Context, name: &str) -> Option<EntityId> {
    let mut named = cx.world.find(name).into_iter();
    named.find(|&other| other != cx.me && cx.world.class(other) == cx.world.class(cx.me))
}

fn open_end(cx: &mut Context, end: EntityId) {
    cx.world.set_enabled(end, true);
    cx.world.think_in(end, Some(0.0));
}

fn fire_from(cx: &mut Context, end: EntityId, output: &str, activator: Option<EntityId>) {
    let roles = Roles {
        activator,
        caller: Some(end),
    };
    cx.world.fire(end, output, Value::None, roles);
}

/// How far a hull of this half size reaches from its middle towards a door.
fn reach(door: &Pose, half: Vec3) -> f32 {
    door.forward().abs().dot(half)
}

/// Whether a body is about to go in by the front. `width` and `height` are measured from the middle.
fn is_entering(cx: &Context, body: &BodyState, half: Vec3) -> bool {
    let door = cx.pose();
    let middle = Pose::at(body.origin + Vec3::Z * half.z)
        .relative_to(&door)
        .origin;
    let approach = -(body.velocity + body.base_velocity).dot(door.forward());
    let step = approach.max(0.0) * cx.world.tick_length();
    let stands_on_it = body.is_on_ground && door.forward().z > 0.7;
    (approach > LEAST_APPROACH || stands_on_it)
        && (-step..=reach(&door, half) + step + ENTRY_GAP).contains(&middle.x)
        && middle.y.abs() <= cx.float_or("width", USUAL_HALF_SIZE)
        && middle.z.abs() <= cx.float_or("height", USUAL_HALF_SIZE)
}

/// What goes in by the front of one end comes out of the front of the other, still upright.
fn carry(cx: &mut Context, partner: EntityId, player: EntityId, body: &BodyState, half: Vec3) {
    let Some(exit) = cx.world.pose(partner) else {
        return;
    };
    let entry = cx
        .pose()
        .place(&Pose::turned(Vec3::ZERO, [0.0, 0.0, 1.0, 0.0]));
    let mut inside = Pose::new(body.origin + Vec3::Z * half.z, body.view).relative_to(&entry);
    inside.origin.x = reach(&exit, half) + EXIT_GAP;
    let arrived = exit.place(&inside);
    let teleport = Motion::Teleport {
        origin: arrived.origin - Vec3::Z * half.z,
        angles: Some(arrived.angles()),
    };
    let velocity = Pose::at(body.velocity).relative_to(&entry.with_origin(Vec3::ZERO));
    cx.move_body(player, teleport);
    cx.move_body(player, Motion::Velocity(exit.turn(velocity.origin)));
    for (end, output) in [
        (cx.me, "OnEntityTeleportFromMe"),
        (cx.me, "OnPlayerTeleportFromMe"),
        (partner, "OnEntityTeleportToMe"),
        (partner, "OnPlayerTeleportToMe"),
    ] {
        fire_from(cx, end, output, Some(player));
    }
}
