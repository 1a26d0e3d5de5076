//! Sentences and signs that most games need.

use crate::component::{Audience, Banner, Damage, EntityId, Marker, Vec3, World};

/// In seconds: how long a proclamation is shown.
const PROCLAMATION: f64 = 4.0;
/// Above the feet. It leaves room for a name tag over the head.
const MARKER_HEIGHT: f32 = 44.0;

impl dyn World + '_ {
    /// The player, other than the victim, who is behind the last damage that reached a player.
    pub fn killer(&self, victim: EntityId) -> Option<EntityId> {
        let instigator = self.last_damage(victim)?.instigator;
        instigator.filter(|&killer| killer != victim)
    }

    /// Shows a banner for a few seconds, in place of the last that was proclaimed to that audience.
    pub fn proclaim(&mut self, audience: impl Into<Audience>, banner: Banner) {
        self.show(audience, "news", banner.until(self.time() + PROCLAMATION));
    }

    /// Puts a marker over the first place with a role, under the role's name as its key.
    pub fn mark_role(&mut self, audience: impl Into<Audience>, role: &str, label: &str) {
        const GREEN: [u8; 3] = [120, 230, 140];
        if let Some(site) = self.sites(role).first() {
            let place = site.pose.origin + Vec3::Z * 48.0;
            self.show(audience, role, Marker::at(place, label, GREEN));
        }
    }

    /// Puts a marker over each of these players for an audience, and takes it from all others. One call
    /// replaces the last that had this label.
    pub fn mark_players(
        &mut self,
        audience: impl Into<Audience>,
        marked: &[EntityId],
        label: &str,
        colour: [u8; 3],
    ) {
        let audience = audience.into();
        for player in self.players().to_vec() {
            let key = format!("{label} {}", player.0);
            if marked.contains(&player) {
                let marker = Marker::above(player, MARKER_HEIGHT, label, colour);
                self.show(audience.clone(), &key, marker);
            } else {
                self.hide(audience.clone(), &key);
            }
        }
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

/// A time as a player reads it, such as `1:05.20`.
pub fn time_text(seconds: f32) -> String {
    let hundredths = (f64::from(seconds) * 100.0 + 1e-3) as u64;
    let (minutes, rest) = (hundredths / 6000, hundredths % 6000);
    format!("{minutes}:{:02}.{:02}", rest / 100, rest % 100)
}
