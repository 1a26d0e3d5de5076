//! A player's buttons. Join them with `|`.

use crate::status::{Error, Result};
use dotbsp_world::Buttons;

pub const DOTBSP_BUTTON_JUMP: u32 = 1;
pub const DOTBSP_BUTTON_CROUCH: u32 = 2;
pub const DOTBSP_BUTTON_USE: u32 = 4;
pub const DOTBSP_BUTTON_ATTACK: u32 = 8;
pub const DOTBSP_BUTTON_ATTACK2: u32 = 16;
pub const DOTBSP_BUTTON_RELOAD: u32 = 32;
/// Drops the weapon in hand.
pub const DOTBSP_BUTTON_DROP: u32 = 64;

const BUTTONS: [(u32, Buttons); 7] = [
    (DOTBSP_BUTTON_JUMP, Buttons::JUMP),
    (DOTBSP_BUTTON_CROUCH, Buttons::CROUCH),
    (DOTBSP_BUTTON_USE, Buttons::USE),
    (DOTBSP_BUTTON_ATTACK, Buttons::ATTACK),
    (DOTBSP_BUTTON_ATTACK2, Buttons::ATTACK2),
    (DOTBSP_BUTTON_RELOAD, Buttons::RELOAD),
    (DOTBSP_BUTTON_DROP, Buttons::DROP),
];

pub(crate) fn from_bits(bits: u32, name: &str) -> Result<Buttons> {
    let mut buttons = Buttons::NONE;
    for (bit, button) in BUTTONS {
        buttons = buttons | button.when(bits & bit != 0);
    }
    if to_bits(buttons) != bits {
        return Err(Error::argument(name, "has a bit that is no button"));
    }
    Ok(buttons)
}

pub(crate) fn to_bits(buttons: Buttons) -> u32 {
    let held = BUTTONS.iter().filter(|(_, button)| buttons.has(*button));
    held.map(|(bit, _)| bit).sum()
}
