//! Sentences that most games need.

use crate::component::{Audience, Damage, EntityId, World};

impl dyn World + '_ {
    /// The player, other than the victim, who is behind the last damage that reached a player.
    pub fn killer(&self, victim: EntityId) -> Option<EntityId> {
        let instigator = self.last_damage(victim)?.instigator;
        instigator.filter(|&killer| killer != victim)
    }

    /// Tells everyone, in the feed, how a player has died. Call it for the event `died`.
    pub fn feed_death(&mut self, victim: EntityId) {
        let name = self.player_name(victim);
        let report = self.last_damage(victim);
        let weapon = report.as_ref().and_then(|it| it.weapon.as_deref());
        let weapon = weapon.and_then(|name| self.weapon(name));
        let is_by_hand = |killer| report.as_ref().and_then(|it| it.damage.attacker) == Some(killer);
        let sentence = match (self.killer(victim), weapon) {
            (Some(killer), Some(weapon)) => {
                let killer = self.player_name(killer);
                format!("{killer} killed {name} with the {}", weapon.title)
            }
            (Some(killer), None) if is_by_hand(killer) => {
                format!("{} killed {name}", self.player_name(killer))
            }
            (Some(killer), None) => {
                format!("{} killed {name} with a trap", self.player_name(killer))
            }
            (None, _) => match report.as_ref().map(|it| it.damage.kind) {
                Some(Damage::FALL) => format!("{name} fell to their death"),
                Some(Damage::DROWN) => format!("{name} drowned"),
                Some(Damage::BURN) => format!("{name} burned"),
                Some(Damage::CRUSH) => format!("{name} was crushed"),
                _ => format!("{name} died"),
            },
        };
        self.feed(Audience::All, sentence);
    }
}
