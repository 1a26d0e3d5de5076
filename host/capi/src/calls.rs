//! Damage and motion.

use crate::buttons;
use crate::geometry::{DotbspVec3, finite};
use crate::ids::{DotbspEntity, DotbspWorld, entity_in, id_or_zero, optional_entity_in, player_in};
use crate::pointers::In;
use crate::session::with_world;
use crate::sized::{SizedStruct, sized_struct};
use crate::status::{DotbspStatus, Error, Result, guard};
use dotbsp_world::{Damage, EntityId, Motion, Space, Vec3, World};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspDamage {
    pub size: u32,
    /// The Source engine's damage bits, such as 1 crush, 2 bullet, 8 burn, 32 fall and 64 blast.
    pub kind: i32,
    pub victim: DotbspEntity,
    /// 0 for the world. It may have been removed since it attacked.
    pub attacker: DotbspEntity,
    /// Negative heals.
    pub amount: f64,
}

sized_struct!(DotbspDamage, first ended with amount: f64);

/// The velocity becomes `vector`, in units a second.
pub const DOTBSP_MOTION_VELOCITY: u32 = 1;
/// `vector` is added to the velocity.
pub const DOTBSP_MOTION_IMPULSE: u32 = 2;
/// For the next move only, `vector` is a conveyor on the level and an acceleration upward.
/// Pushes add up.
pub const DOTBSP_MOTION_PUSH: u32 = 3;
/// `vector` replaces this tick's pushes. If there are none, it joins the velocity at the next move.
pub const DOTBSP_MOTION_BASE_VELOCITY: u32 = 4;
/// The feet are put at `vector`. The velocity is kept.
pub const DOTBSP_MOTION_TELEPORT: u32 = 5;
/// The same, and the view becomes `angles`.
pub const DOTBSP_MOTION_TELEPORT_AND_TURN: u32 = 6;
/// From now on, gravity is multiplied by `scale`. 0 acts as 1.
pub const DOTBSP_MOTION_GRAVITY: u32 = 7;
/// From now on, the time step is multiplied by `scale`, and the buttons in `suppress` do nothing.
pub const DOTBSP_MOTION_SPEED: u32 = 8;
/// The player can look about, but not move, use or attack.
pub const DOTBSP_MOTION_FREEZE: u32 = 9;
pub const DOTBSP_MOTION_UNFREEZE: u32 = 10;
/// Eases a freeze: the move keys still do nothing, but the buttons work.
pub const DOTBSP_MOTION_UNFREEZE_BUTTONS: u32 = 11;
/// The view goes to `camera`, or with 0 back to the player.
pub const DOTBSP_MOTION_CAMERA: u32 = 12;

/// A change to how a body moves. The fields that its kind does not name are 0.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspMotion {
    pub size: u32,
    /// A `DOTBSP_MOTION_*`. A later release may add kinds.
    pub kind: u32,
    /// A player, or an entity that physics moves.
    pub body: DotbspEntity,
    pub camera: DotbspEntity,
    pub vector: DotbspVec3,
    pub angles: DotbspVec3,
    pub scale: f32,
    pub suppress: u32,
}

sized_struct!(DotbspMotion, first ended with suppress: u32);

/// Hurts any entity, as a weapon would. The map's filters and the game decide what comes of it.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_hurt(
    world: *mut DotbspWorld,
    damage: In<DotbspDamage>,
) -> DotbspStatus {
    guard(|| {
        let damage = damage.read("damage")?.read()?;
        with_world(world, |world| {
            entity_in(world, damage.victim.0)?;
            world.hurt(damage);
            Ok(())
        })
    })
}

/// Takes damage straight off a player's health, and kills them at 0. It is for a `damage` callable
/// that has rules of its own.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_apply_damage(
    world: *mut DotbspWorld,
    damage: In<DotbspDamage>,
) -> DotbspStatus {
    guard(|| {
        let damage = damage.read("damage")?.read()?;
        with_world(world, |world| {
            player_in(world, damage.victim.0)?;
            world.apply_damage(&damage);
            Ok(())
        })
    })
}

/// Carries out a motion, without calling `move_body`.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_apply_motion(
    world: *mut DotbspWorld,
    motion: In<DotbspMotion>,
) -> DotbspStatus {
    guard(|| {
        let motion = motion.read("motion")?;
        with_world(world, |world| {
            world.apply_motion(entity_in(world, motion.body)?, motion.read(world)?);
            Ok(())
        })
    })
}

impl DotbspDamage {
    pub(crate) fn of(damage: &Damage) -> Self {
        Self {
            size: Self::SIZE,
            kind: damage.kind,
            victim: damage.victim.0,
            attacker: id_or_zero(damage.attacker),
            amount: damage.amount.into(),
        }
    }

    fn read(self) -> Result<Damage> {
        Ok(Damage {
            victim: EntityId(self.victim),
            amount: finite(self.amount as f32, "amount")?,
            kind: self.kind,
            attacker: (self.attacker != 0).then_some(EntityId(self.attacker)),
        })
    }
}

impl DotbspMotion {
    /// `None` for a motion that the header has no kind for.
    pub(crate) fn of(body: EntityId, motion: Motion) -> Option<Self> {
        let bare = |kind: u32| Self {
            size: Self::SIZE,
            kind,
            body: body.0,
            ..Self::zeroed()
        };
        let with_vector = |kind: u32, vector: Vec3| Self {
            vector: vector.into(),
            ..bare(kind)
        };
        Some(match motion {
            Motion::Velocity(vector) => with_vector(DOTBSP_MOTION_VELOCITY, vector),
            Motion::Impulse(vector) => with_vector(DOTBSP_MOTION_IMPULSE, vector),
            Motion::Push(vector) => with_vector(DOTBSP_MOTION_PUSH, vector),
            Motion::BaseVelocity(vector) => with_vector(DOTBSP_MOTION_BASE_VELOCITY, vector),
            Motion::Teleport { origin, angles } => match angles {
                None => with_vector(DOTBSP_MOTION_TELEPORT, origin),
                Some(angles) => Self {
                    angles: angles.into(),
                    ..with_vector(DOTBSP_MOTION_TELEPORT_AND_TURN, origin)
                },
            },
            Motion::Gravity(scale) => Self {
                scale,
                ..bare(DOTBSP_MOTION_GRAVITY)
            },
            Motion::Speed { scale, suppress } => Self {
                scale,
                suppress: buttons::to_bits(suppress),
                ..bare(DOTBSP_MOTION_SPEED)
            },
            Motion::Freeze(true) => bare(DOTBSP_MOTION_FREEZE),
            Motion::Freeze(false) => bare(DOTBSP_MOTION_UNFREEZE),
            Motion::UnfreezeButtons => bare(DOTBSP_MOTION_UNFREEZE_BUTTONS),
            Motion::Camera(camera) => Self {
                camera: id_or_zero(camera),
                ..bare(DOTBSP_MOTION_CAMERA)
            },
            _ => return None,
        })
    }

    fn read(self, world: &World) -> Result<Motion> {
        let vector = self.vector.read("vector")?;
        let scale = finite(self.scale, "scale")?;
        Ok(match self.kind {
            DOTBSP_MOTION_VELOCITY => Motion::Velocity(vector),
            DOTBSP_MOTION_IMPULSE => Motion::Impulse(vector),
            DOTBSP_MOTION_PUSH => Motion::Push(vector),
            DOTBSP_MOTION_BASE_VELOCITY => Motion::BaseVelocity(vector),
            DOTBSP_MOTION_TELEPORT => Motion::Teleport {
                origin: vector,
                angles: None,
            },
            DOTBSP_MOTION_TELEPORT_AND_TURN => Motion::Teleport {
                origin: vector,
                angles: Some(self.angles.read("angles")?),
            },
            DOTBSP_MOTION_GRAVITY => Motion::Gravity(scale),
            DOTBSP_MOTION_SPEED => Motion::Speed {
                scale,
                suppress: buttons::from_bits(self.suppress, "suppress")?,
            },
            DOTBSP_MOTION_FREEZE => Motion::Freeze(true),
            DOTBSP_MOTION_UNFREEZE => Motion::Freeze(false),
            DOTBSP_MOTION_UNFREEZE_BUTTONS => Motion::UnfreezeButtons,
            DOTBSP_MOTION_CAMERA => Motion::Camera(optional_entity_in(world, self.camera)?),
            _ => return Err(Error::argument("kind", "is no DOTBSP_MOTION_*")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use dotbsp_world::{Buttons, Plugins, Pose, Settings, plain};

    #[test]
    fn each_motion_is_the_same_after_a_trip_through_c() {
        let mut world = World::new(
            Default::default(),
            Plugins::default().components(),
            Settings::default(),
            plain::callables(),
        );
        let body = world.add_body(0, Pose::default());
        let (origin, turn) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(4.0, 5.0, 6.0));
        let teleport = |angles| Motion::Teleport { origin, angles };
        for motion in [
            Motion::Velocity(origin),
            Motion::Impulse(origin),
            Motion::Push(origin),
            Motion::BaseVelocity(origin),
            teleport(None),
            teleport(Some(turn)),
            Motion::Gravity(0.5),
            Motion::Speed {
                scale: 2.0,
                suppress: Buttons::JUMP | Buttons::DROP,
            },
            Motion::Freeze(true),
            Motion::Freeze(false),
            Motion::UnfreezeButtons,
            Motion::Camera(Some(body)),
            Motion::Camera(None),
        ] {
            let in_c = DotbspMotion::of(body, motion).unwrap();
            assert_eq!(in_c.read(&world).unwrap(), motion);
        }
    }
}
