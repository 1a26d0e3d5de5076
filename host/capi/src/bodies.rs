//! Players' bodies.

use crate::buttons;
use crate::geometry::{DotbspBox, DotbspVec3, finite};
use crate::ids::{DotbspEntity, DotbspWorld, id_or_zero, no_player, player_in};
use crate::pointers::{Buffer, In, Out};
use crate::session::with_world;
use crate::sized::{SizedStruct, sized_struct};
use crate::status::{DotbspStatus, Error, Result, guard};
use dotbsp_world::{Buttons, Command, EntityId, Report, Services, Space, World};

/// What a player does.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspCommand {
    pub size: u32,
    /// The `DOTBSP_BUTTON_*` that are held down.
    pub buttons: u32,
    /// From -1, back, to 1. More counts as 1.
    pub forward: f32,
    /// From -1, left, to 1.
    pub side: f32,
    /// The view turns to `pitch` and `yaw`, once.
    pub has_look: u32,
    pub pitch: f32,
    pub yaw: f32,
    /// 0, or the answer to the open menu, counted from 1.
    pub choice: u32,
    /// 0, or the carried weapon to take in hand, counted from 1. It cannot go with a `choice`.
    pub weapon: u32,
}

sized_struct!(DotbspCommand, first ended with weapon: u32);

/// Where a body of your own is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspReport {
    pub size: u32,
    pub is_crouched: u32,
    /// Under the middle of its feet.
    pub origin: DotbspVec3,
    pub velocity: DotbspVec3,
    /// Angles.
    pub view: DotbspVec3,
}

sized_struct!(DotbspReport, first ended with view: DotbspVec3);

/// A body as its world knows it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspBody {
    pub size: u32,
    pub team: i32,
    /// What it stands on. 0 for the world itself, or in the air.
    pub ground: DotbspEntity,
    /// The camera that has its view, or 0.
    pub camera: DotbspEntity,
    /// Under the middle of its feet.
    pub origin: DotbspVec3,
    pub eyes: DotbspVec3,
    /// Angles.
    pub view: DotbspVec3,
    /// Its own, without what a push or a platform adds.
    pub velocity: DotbspVec3,
    /// Of its hull. A game may change this, `height` and `run_speed`.
    pub width: f32,
    pub height: f32,
    pub run_speed: f32,
    /// Multiplies the game's gravity.
    pub gravity: f32,
    pub health: i32,
    pub max_health: i32,
    /// 0 when dry, 1 to the feet, 2 to the waist, 3 to the eyes.
    pub water_level: u32,
    pub is_alive: u32,
    pub is_frozen: u32,
    pub is_crouched: u32,
    pub is_on_ground: u32,
    pub is_on_ladder: u32,
}

sized_struct!(DotbspBody, first ended with is_on_ladder: u32);

pub const DOTBSP_REGION_LADDER: u32 = 1;
/// Water or slime.
pub const DOTBSP_REGION_WATER: u32 = 2;

/// Sets what a player does, from the next tick until the next command.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_command(
    world: *mut DotbspWorld,
    player: DotbspEntity,
    command: In<DotbspCommand>,
) -> DotbspStatus {
    guard(|| {
        let command = command.read("command")?.read()?;
        with_world(world, |world| {
            world.command(player_in(world, player)?, command);
            Ok(())
        })
    })
}

/// Says where a body of your own is. In the next tick it touches what lies between its last report
/// and this one.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_report(
    world: *mut DotbspWorld,
    player: DotbspEntity,
    report: In<DotbspReport>,
) -> DotbspStatus {
    guard(|| {
        let report = report.read("report")?.read()?;
        with_world(world, |world| {
            world.report_body(player_in(world, player)?, report);
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_body(
    world: *mut DotbspWorld,
    player: DotbspEntity,
    body: Out<DotbspBody>,
) -> DotbspStatus {
    guard(|| {
        with_world(world, |world| {
            let state = DotbspBody::of(world, player_in(world, player)?);
            body.fill("body", state.ok_or_else(|| no_player(player))?)
        })
    })
}

/// Even a health of 0 does not kill.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_set_health(
    world: *mut DotbspWorld,
    player: DotbspEntity,
    health: i32,
    max_health: i32,
) -> DotbspStatus {
    guard(|| {
        with_world(world, |world| {
            world.set_health(player_in(world, player)?, health, max_health);
            Ok(())
        })
    })
}

/// Gives a box around each region of a `DOTBSP_REGION_*`, where it now is, for a body of your own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dotbsp_world_regions(
    world: *mut DotbspWorld,
    kind: u32,
    boxes: *mut DotbspBox,
    capacity: usize,
    count: Out<usize>,
) -> DotbspStatus {
    guard(|| {
        // SAFETY: the caller promises the capacity.
        let buffer = unsafe { Buffer::new(boxes, capacity, count)? };
        with_world(world, |world| {
            let corners = match kind {
                DOTBSP_REGION_LADDER => world.ladder_boxes(),
                DOTBSP_REGION_WATER => world.water_boxes(),
                _ => return Err(Error::argument("kind", "is no DOTBSP_REGION_*")),
            };
            buffer.fill(&Vec::from_iter(corners.into_iter().map(DotbspBox::from)))
        })
    })
}

impl DotbspCommand {
    fn read(self) -> Result<Command> {
        let look = [finite(self.pitch, "pitch")?, finite(self.yaw, "yaw")?];
        let selection = match (self.choice as usize, self.weapon as usize) {
            (0, 0) => Buttons::NONE,
            (choice @ 1..=Buttons::MOST_CHOICES, 0) => Buttons::choice(choice - 1),
            (0, weapon @ 1..=Buttons::MOST_CHOICES) => Buttons::weapon(weapon - 1),
            _ => {
                let most = Buttons::MOST_CHOICES;
                let fault = format!("can have a `choice` or a `weapon` up to {most}, and not both");
                return Err(Error::argument("command", &fault));
            }
        };
        Ok(Command {
            forward: finite(self.forward, "forward")?,
            side: finite(self.side, "side")?,
            look: (self.has_look != 0).then_some(look),
            buttons: buttons::from_bits(self.buttons, "buttons")? | selection,
        })
    }
}

impl DotbspReport {
    fn read(self) -> Result<Report> {
        Ok(Report {
            origin: self.origin.read("origin")?,
            velocity: self.velocity.read("velocity")?,
            view: self.view.read("view")?,
            is_crouched: self.is_crouched != 0,
        })
    }
}

impl DotbspBody {
    fn of(world: &World, player: EntityId) -> Option<Self> {
        let (body, walker) = (world.body(player)?, world.walker(player)?);
        let hull = walker.hull(world.profile());
        let extent = (hull.high - hull.low).as_vec3();
        Some(Self {
            size: Self::SIZE,
            team: world.team(player),
            ground: id_or_zero(body.ground),
            camera: id_or_zero(body.camera),
            origin: body.origin.into(),
            eyes: body.eyes.into(),
            view: body.view.into(),
            velocity: body.velocity.into(),
            width: extent.x,
            height: extent.z,
            run_speed: walker.run_speed.unwrap_or(world.profile().run_speed) as f32,
            gravity: body.gravity,
            health: body.health,
            max_health: body.max_health,
            water_level: body.water_level.into(),
            is_alive: body.is_alive.into(),
            is_frozen: world.is_frozen(player).into(),
            is_crouched: body.is_crouched.into(),
            is_on_ground: body.is_on_ground.into(),
            is_on_ladder: body.is_on_ladder.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_and_a_weapon_are_counted_from_one() {
        let buttons_of = |choice, weapon| {
            let command = DotbspCommand {
                buttons: buttons::DOTBSP_BUTTON_RELOAD,
                choice,
                weapon,
                ..DotbspCommand::zeroed()
            };
            command.read().ok().map(|command| command.buttons)
        };
        assert_eq!(buttons_of(1, 0), Some(Buttons::RELOAD | Buttons::choice(0)));
        assert_eq!(buttons_of(0, 3), Some(Buttons::RELOAD | Buttons::weapon(2)));
        assert_eq!([buttons_of(1, 1), buttons_of(128, 0)], [None, None]);
    }
}
