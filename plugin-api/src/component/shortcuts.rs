//! What games keep doing with a world, built from its other methods.

use super::{
    Audience, Call, Damage, Effect, EntityId, Event, Hit, HudItem, Motion, Roles, Stream, Value,
    Vec3, World, direction,
};
use crate::kinds::{effects, events};

impl dyn World + '_ {
    /// Calls the game's `event`.
    pub fn announce(&mut self, event: Event) {
        self.call(Call::Event(event));
    }

    /// Calls the game's `effect`.
    pub fn raise(&mut self, effect: Effect) {
        self.call(Call::Effect(effect));
    }

    /// Plays a sound of the map, or one that the plugin has [declared](crate::Description::sounds), from an entity.
    pub fn play_sound(&mut self, entity: EntityId, sound: &str) {
        self.raise(Effect::of(entity, true, effects::Sound::new(sound.into())));
    }

    /// Shows a HUD item under a key, in place of what that audience had there.
    pub fn show(&mut self, audience: impl Into<Audience>, key: &str, item: impl Into<HudItem>) {
        self.set_hud(audience.into(), key, Some(item.into()));
    }

    /// Withdraws what [`show`](Self::show) gave that audience under a key.
    pub fn hide(&mut self, audience: impl Into<Audience>, key: &str) {
        self.set_hud(audience.into(), key, None);
    }

    /// Adds a sentence to the feed.
    pub fn feed(&mut self, audience: impl Into<Audience>, text: impl Into<String>) {
        self.announce(Event::of(None, events::Feed::new(text.into())).to(audience));
    }

    /// Shows one player a short line of help.
    pub fn hint(&mut self, player: EntityId, text: impl Into<String>) {
        self.announce(Event::of(Some(player), events::Hint::new(text.into())));
    }

    /// True in one tick of every so many seconds: the time for work that need not be done in each.
    pub fn is_every(&self, seconds: f32) -> bool {
        let length = self.tick_length();
        let tick = (self.time() / f64::from(length)).round() as u64;
        tick.is_multiple_of(((seconds / length).round() as u64).max(1))
    }

    /// Fires an output of every entity of a class, as the original game does to tell a map of its round.
    pub fn fire_on_class(&mut self, class: &str, output: &str, value: Value) {
        for entity in self.of_class(class) {
            let roles = Roles {
                activator: Some(entity),
                caller: Some(entity),
            };
            self.fire(entity, output, value.clone(), roles);
        }
    }

    /// Calls the game's `move_body`.
    pub fn move_body(&mut self, body: EntityId, motion: Motion) {
        self.call(Call::MoveBody(body, motion));
    }

    /// Whether it is a player who is alive.
    pub fn is_living(&self, player: EntityId) -> bool {
        self.body(player).is_some_and(|body| body.is_alive)
    }

    /// Whether a player is one of the host's bots, whose [ids](World::player_id) start with `bot:`.
    pub fn is_bot(&self, player: EntityId) -> bool {
        self.player_id(player).starts_with("bot:")
    }

    /// Gives a player health, up to their maximum.
    pub fn heal(&mut self, player: EntityId, health: f32) {
        self.apply_damage(Damage {
            victim: player,
            amount: -health,
            kind: Damage::GENERIC,
            attacker: None,
        });
    }

    /// Gives a player so many more shots for each of their weapons that can run out.
    pub fn add_ammunition(&mut self, player: EntityId, shots: u32) {
        for carried in self.loadout(player).weapons {
            if let (Some(loaded), Some(reserve)) = (carried.loaded, carried.reserve) {
                let reserve = reserve.saturating_add(shots);
                self.set_ammunition(player, &carried.name, loaded, reserve);
            }
        }
    }

    /// Who dealt some damage, if that is a player other than the victim.
    pub fn assailant(&self, damage: &Damage) -> Option<EntityId> {
        damage
            .attacker
            .filter(|&attacker| attacker != damage.victim && self.body(attacker).is_some())
    }

    /// What a player looks at, within so many units.
    pub fn aim(&self, player: EntityId, reach: f32) -> Option<Hit> {
        let body = self.body(player)?;
        self.trace_line(
            body.eyes,
            body.eyes + direction(body.view) * reach,
            &[player],
        )
    }

    /// Whether nothing stands between a player's eyes and the middle of another.
    pub fn sees(&self, player: EntityId, other: EntityId) -> bool {
        let line = self.body(player).zip(self.middle(other));
        line.is_some_and(|(body, middle)| {
            self.trace_line(body.eyes, middle, &[player, other])
                .is_none()
        })
    }

    /// The middle of its bounds, or its origin if it takes up no room.
    pub fn middle(&self, entity: EntityId) -> Option<Vec3> {
        self.bounds(entity)
            .map(|[low, high]| low.midpoint(high))
            .or_else(|| Some(self.pose(entity)?.origin))
    }

    /// Holds a player still, with the fact `blind` for their client to act on, or lets them go. Their
    /// client is still sent all that happens, unless [`set_blind`](super::Looks::set_blind) is called too.
    pub fn blindfold(&mut self, player: EntityId, is_blind: bool) {
        self.move_body(player, Motion::Freeze(is_blind));
        self.set_fact(
            Some(player),
            "blind",
            if is_blind { true.into() } else { Value::None },
        );
    }

    /// [Holds a player still](Self::blindfold) and [darkens their view](super::Looks::set_blind) for this
    /// reason, or with `None` lets them go.
    pub fn hold_blind(&mut self, player: EntityId, reason: Option<&str>) {
        self.blindfold(player, reason.is_some());
        self.set_blind(player, reason);
    }

    /// Withdraws these facts and secrets from every player.
    pub fn clear_facts(&mut self, names: &[&str]) {
        for player in self.players().to_vec() {
            for name in names {
                self.set_fact(Some(player), name, Value::None);
            }
        }
    }

    /// The distance between the bounds of two things; infinite if one takes up no room.
    pub fn gap(&self, one: EntityId, other: EntityId) -> f32 {
        self.bounds(one)
            .zip(self.bounds(other))
            .map_or(f32::INFINITY, |(one, other)| {
                (one[0] - other[1])
                    .max(other[0] - one[1])
                    .max(Vec3::ZERO)
                    .length()
            })
    }

    /// A random index below `count`, from the logic stream. `None` if `count` is 0.
    pub fn pick(&mut self, count: usize) -> Option<usize> {
        let last = count.checked_sub(1)?;
        Some(last.min((self.random(Stream::Logic) * count as f32) as usize))
    }

    /// The players, in an order drawn from the logic stream.
    pub fn shuffled_players(&mut self) -> Vec<EntityId> {
        let mut left = self.players().to_vec();
        Vec::from_iter(std::iter::from_fn(|| {
            Some(left.remove(self.pick(left.len())?))
        }))
    }

    /// Adds to a fact that is a whole number, and returns the sum. A secret stays secret.
    pub fn add_to_fact(&mut self, subject: Option<EntityId>, name: &str, more: i32) -> i32 {
        let sum = self
            .fact(subject, name)
            .as_int()
            .unwrap_or(0)
            .saturating_add(more);
        match subject {
            Some(player) if self.is_secret(player, name) => {
                self.set_secret(player, name, sum.into())
            }
            _ => self.set_fact(subject, name, sum.into()),
        }
        sum
    }

    /// Respawns a player at the first site of a role where nobody stands, on that spawn's team.
    /// With no such site, where they last spawned.
    pub fn respawn_at(&mut self, player: EntityId, role: &str) {
        const ELBOW_ROOM: f32 = 24.0;
        let others = self.players().iter().filter(|&&other| other != player);
        let others: Vec<_> = others
            .filter_map(|&other| self.body(other).filter(|body| body.is_alive))
            .collect();
        let sites = self.sites(role).into_iter().filter_map(|site| {
            // A start zone is no place to stand unless there is nothing better.
            let is_spawn = site
                .entity
                .is_some_and(|entity| self.component(entity) == Some("spawn"));
            let team = site.entity.map_or(0, |entity| self.team(entity));
            let is_near =
                |origin: Vec3| origin.truncate().distance(site.pose.origin.truncate()) < ELBOW_ROOM;
            let crowd = others.iter().filter(|body| is_near(body.origin)).count();
            // Where a map has team spawns, a plain start is most often only the editor's camera.
            site.pose
                .origin
                .is_finite()
                .then_some(((!is_spawn, team == 0, crowd), site.pose, team))
        });
        let best = sites.min_by_key(|(rank, ..)| *rank);
        if let Some((_, _, team @ 1..)) = best {
            self.set_key(player, "TeamNum", &team.to_string());
        }
        self.respawn(player, best.map(|(_, pose, _)| pose));
    }
}
