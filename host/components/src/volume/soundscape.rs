//! `trigger_soundscape`. Where several overlap, a player hears the one that they entered last.

use super::{Action, Gate, Volume, inputs, keys};
use dotbsp_plugin::OldState;
use dotbsp_plugin::component::{Contact, Context, EntityId, Input, Roles, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

dotbsp_plugin::register!(Volume<SoundscapeVolume>);

/// The inputs that a volume sends to every volume of its class, itself included.
const PLAYER_ENTERED: &str = "_PlayerEntered";
const PLAYER_LEFT: &str = "_PlayerLeft";

#[derive(Default, Serialize, Deserialize)]
struct SoundscapeVolume {
    /// For each player, all the volumes that they are in, in the order of entry.
    entered: BTreeMap<EntityId, Vec<EntityId>>,
}

impl Action for SoundscapeVolume {
    const NAME: &str = "soundscape_volume";
    const KEYS: &[&str] = keys!["soundscape"];
    const INPUTS: &[Input<Volume<Self>>] = inputs![
        Input::void(PLAYER_ENTERED, |volume, cx| volume.action.update(cx, true)),
        Input::void(PLAYER_LEFT, |volume, cx| volume.action.update(cx, false))
    ];
    const STATE_VERSION: u32 = 2;

    /// Version 1 saved the gate alone.
    fn upgrade_state(old: &OldState) -> Option<Volume<Self>> {
        Some(Volume {
            gate: old.read()?,
            action: Self::default(),
        })
    }

    fn spawn(_: &mut Context) -> Self {
        Self::default()
    }

    fn notice(&mut self, cx: &mut Context, _: &Gate, _: EntityId, contact: Contact) {
        let input = match contact {
            Contact::Began => PLAYER_ENTERED,
            Contact::Ended => PLAYER_LEFT,
            _ => return,
        };
        if cx.player().is_none() || cx.named_by(cx.me, "soundscape").is_none() {
            return;
        }
        let roles = Roles {
            activator: cx.player(),
            caller: Some(cx.me),
        };
        let class = cx.world.class(cx.me).unwrap_or_default();
        for volume in cx.world.of_class(class) {
            cx.world.send_untraced(volume, input, roles);
        }
    }
}

impl SoundscapeVolume {
    /// Notes that the activator has entered or left the caller, and plays if it is now their last.
    fn update(&mut self, cx: &mut Context, is_inside: bool) {
        let Some(player) = cx.player() else { return };
        let crossed = cx.roles.caller.unwrap_or(cx.me);
        let mut volumes = self.entered.remove(&player).unwrap_or_default();
        volumes.retain(|&volume| volume != crossed && cx.world.is_alive(volume));
        if is_inside {
            volumes.push(crossed);
        }
        let Some(&last) = volumes.last() else {
            // The sound goes on, but any `env_soundscape` may now take over.
            return cx.world.set_shared_value(player, Value::None);
        };
        self.entered.insert(player, volumes);
        if last == cx.me
            && let Some(source) = cx.named_by(cx.me, "soundscape")
        {
            crate::soundscape::enter(cx, player, source);
        }
    }
}
