//! What each player reads on the screen. Only the traitors are sent what only they may know.

use crate::role::{self, INNOCENTS, PLAIN_CLOTHES, Role, TRAITORS};
use crate::settings::{RADAR_SECONDS, pacing};
use crate::{MurderMystery, button};
use dotbsp_plugin::prelude::*;

const TO_INNOCENTS: Objectives = Objectives {
    warm_up: "Walk over a gun to pick it up.",
    preparing: "Walk over a gun to pick it up. Soon somebody will secretly be a traitor.",
    playing: "Find out who the traitors are, and kill them before they kill you. E identifies a body.",
};
const TO_TRAITORS: Objectives = Objectives {
    playing: "Kill everyone who is no traitor, and do not be found out. The red signs are for you alone.",
    ..TO_INNOCENTS
};

impl MurderMystery {
    pub fn show_hud(&self, world: &mut dyn World) {
        let round = &self.referee.round;
        let pacing = pacing(world);
        round.show_clock(world, pacing, "Roles are dealt in");
        for player in world.players().to_vec() {
            self.brief(world, player);
            button::show_to(world, player);
            let prompt = self.bodies.prompt(world, player);
            let prompt = prompt.or_else(|| button::prompt(world, player));
            world.set_hud(player.into(), "prompt", prompt.map(HudItem::Prompt));
        }
        self.show_to_traitors(world);
        self.referee
            .show_scores(world, Audience::All, "Role", |world, player| {
                self.status(world, player, false)
            });
    }

    fn brief(&self, world: &mut dyn World, player: EntityId) {
        let (identity, objectives) = match Role::of(world, player) {
            Some(Role::Traitor) => (
                Identity::new(TRAITORS.identity, TRAITORS.colour),
                TO_TRAITORS,
            ),
            Some(role) => {
                let faction = role.faction();
                (
                    Identity::new(faction.identity, faction.colour),
                    TO_INNOCENTS,
                )
            }
            None if self.referee.round.is_before_play() => (
                Identity::new("You have no role yet", PLAIN_CLOTHES),
                TO_INNOCENTS,
            ),
            None => return self.referee.brief_the_benched(world, player),
        };
        self.referee.brief(world, player, identity, objectives);
    }

    fn show_to_traitors(&self, world: &mut dyn World) {
        let round = &self.referee.round;
        let [traitors, mut others] = role::sides(world);
        let has_radar = round.is_playing()
            && round.seconds(world) >= pacing(world).play - RADAR_SECONDS.get(world);
        let mut allies = traitors.clone();
        allies.retain(|&player| world.is_living(player));
        others.retain(|&player| has_radar && world.is_living(player));
        for traitor in traitors {
            world.mark_players(traitor, &allies, "Traitor", TRAITORS.colour);
            world.mark_players(traitor, &others, "Target", INNOCENTS.colour);
            self.referee
                .show_scores(world, traitor, "Role", |world, player| {
                    self.status(world, player, true)
                });
        }
    }

    /// A player's row of the scoreboard, as far as its reader may know it.
    fn status(
        &self,
        world: &dyn World,
        player: EntityId,
        is_for_traitors: bool,
    ) -> ([u8; 3], String) {
        let is_over = self.referee.round.phase() == Phase::Over;
        let Some(role) = Role::of(world, player) else {
            let is_watching = !self.referee.round.is_before_play();
            return (
                PLAIN_CLOTHES,
                if is_watching { "Watching" } else { "" }.into(),
            );
        };
        let knows_all = is_over || is_for_traitors;
        let is_known_dead =
            self.bodies.has_been_found(player) || (knows_all && !world.is_living(player));
        let Faction { colour, member, .. } = role.faction();
        if is_known_dead {
            (colour, format!("{member}, dead"))
        } else if knows_all || role == Role::Detective {
            (colour, member.to_owned())
        } else {
            (PLAIN_CLOTHES, "Unknown".to_owned())
        }
    }
}
