//! What a game does around its rounds: results, points, latecomers, leavers, and the screen.

use super::{Pacing, Phase, Reason, Round, Scores, Side, Turn};
use crate::Setting;
use crate::component::{
    Audience, Banner, Character, EntityId, HudItem, Identity, Spectating, Value, World,
};
use serde::{Deserialize, Serialize};

const GREY: [u8; 3] = [190, 190, 190];
const GOLD: [u8; 3] = [255, 214, 90];
const POINTS_FOR_A_KILL: i32 = 1;
const POINTS_FOR_A_WIN: i32 = 2;
const WARM_UP_RESPAWN_SECONDS: f32 = 2.0;

/// A [`Side`], with its colour and the words for it. It has all the methods of its side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Faction {
    /// Its name and its spawns.
    pub side: Side,
    /// Of its characters, and of its words on the screen.
    pub colour: [u8; 3],
    /// For the scoreboard, such as "Hunter".
    pub member: &'static str,
    /// Such as "You are a hunter".
    pub identity: &'static str,
    /// Such as "The hunters win".
    pub victory: &'static str,
}

/// What players are to do in each phase of a round, as sentences.
#[derive(Debug, Clone, Copy)]
pub struct Objectives<'a> {
    /// It follows "Waiting for another player."
    pub warm_up: &'a str,
    /// Before play begins.
    pub preparing: &'a str,
    /// While the clock runs.
    pub playing: &'a str,
}

/// A round and the scores across rounds. Keep one in a game's state.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Referee {
    /// Reset it as usual, and [advance](Self::advance) it through the referee.
    pub round: Round,
    /// A kill is worth 1, and being alive among the winners 2.
    pub scores: Scores,
}

impl std::ops::Deref for Faction {
    type Target = Side;

    fn deref(&self) -> &Side {
        &self.side
    }
}

impl From<Faction> for Audience {
    fn from(faction: Faction) -> Self {
        faction.side.into()
    }
}

impl Faction {
    /// The one of these that a player is on.
    pub fn of(world: &dyn World, player: EntityId, factions: &[Self]) -> Option<Self> {
        factions.iter().copied().find(|it| it.has(world, player))
    }

    /// Makes a player a character in its colour.
    pub fn dress(self, world: &mut dyn World, player: EntityId) {
        world.set_appearance(player, Character::new(self.colour).into());
    }
}

impl From<Round> for Referee {
    fn from(round: Round) -> Self {
        let scores = Scores::default();
        Self { round, scores }
    }
}

impl Referee {
    /// As [`Round::advance`]. As play begins, it also opens the gates behind which a Team Fortress map keeps
    /// a team during its set-up time.
    pub fn advance(&mut self, world: &mut dyn World, pacing: Pacing) -> Option<Turn> {
        let turn = self.round.advance(world, pacing);
        if turn == Some(Turn::Play) {
            world.fire_on_class("team_round_timer", "OnSetupFinished", Value::None);
        }
        turn
    }
}

/// The end of a round. Each of these does nothing unless the round is being played, and says whether it
/// was. `why` is a sentence for the players.
impl Referee {
    /// The time from a result to the next round, for [`Pacing::over`]. Declare it to let a `game.toml` change it.
    pub const PAUSE_SECONDS: Setting<f32> = Setting::new(
        "pause_seconds",
        8.0,
        "How long the result is shown before the next round.",
    )
    .between(0.0, 600.0);

    /// A side has won.
    pub fn win(
        &mut self,
        world: &mut dyn World,
        winner: Faction,
        reason: Reason,
        why: &str,
    ) -> bool {
        let banner = Banner::new(winner.victory, why).colour(winner.colour);
        let has_ended = self.end(world, winner.name.into(), Some(reason), banner);
        if has_ended {
            self.scores.add_win(winner.name);
            for survivor in winner.living(world) {
                self.scores.add(survivor, POINTS_FOR_A_WIN);
            }
        }
        has_ended
    }

    /// One player has won.
    pub fn win_alone(
        &mut self,
        world: &mut dyn World,
        winner: EntityId,
        reason: Reason,
        why: &str,
    ) -> bool {
        let title = format!("{} wins", world.player_name(winner));
        let banner = Banner::new(title, why).colour(GOLD);
        let has_ended = self.end(world, winner.into(), Some(reason), banner);
        if has_ended {
            self.scores.add(winner, POINTS_FOR_A_WIN);
        }
        has_ended
    }

    /// The winner is `nobody`.
    pub fn draw(&mut self, world: &mut dyn World, reason: Reason, why: &str) -> bool {
        let banner = Banner::new("Nobody wins", why);
        self.end(world, "nobody".into(), Some(reason), banner)
    }

    /// For a round that cannot go on fairly. In play nobody wins it, and during preparation it starts again.
    pub fn call_off(&mut self, world: &mut dyn World, why: &str) -> bool {
        if self.round.phase() == Phase::Preparing {
            world.restart_round();
        }
        let banner = Banner::new("The round is called off", why);
        self.end(world, "nobody".into(), None, banner)
    }

    fn end(
        &mut self,
        world: &mut dyn World,
        winner: Value,
        reason: Option<Reason>,
        banner: Banner,
    ) -> bool {
        let has_ended = self.round.conclude(world, winner, reason);
        if has_ended {
            world.show(Audience::All, "result", banner);
        }
        has_ended
    }
}

/// Players who come, go and die.
impl Referee {
    /// Has a latecomer watch until they are respawned. Call it from [`Game::spawned`](super::Game::spawned),
    /// as one who is left dead by [`Game::joined`](super::Game::joined) is revived.
    pub fn bench(world: &mut dyn World, player: EntityId) {
        world.kill_body(player, None);
        world.set_spectating(player, Some(Spectating::Following(Audience::All)));
    }

    /// Call it from [`Game::left`](super::Game::left). If one of the sides now has no player, the round is
    /// [called off](Self::call_off).
    pub fn left(&mut self, world: &mut dyn World, player: EntityId, sides: &[Faction]) {
        self.scores.forget(player);
        if let Some(empty) = sides.iter().find(|it| it.members(world).is_empty()) {
            let why = format!("The last {} has left.", empty.member.to_lowercase());
            self.call_off(world, &why);
        }
    }

    /// For the event `died`, in a game in which the dead stay out. Before play the player comes back through
    /// [`Turn::Revive`]. Later the death is [credited](Self::credit_death), and they watch the living of an audience.
    pub fn put_out(&mut self, world: &mut dyn World, player: EntityId, watching: Audience) {
        if self.round.is_before_play() {
            return self.round.revive_in(world, player, WARM_UP_RESPAWN_SECONDS);
        }
        self.credit_death(world, player);
        world.set_spectating(player, Some(Spectating::Following(watching)));
    }

    /// For the event `died`. In play, it tells everyone how, and gives the killer a point.
    pub fn credit_death(&mut self, world: &mut dyn World, victim: EntityId) {
        if !self.round.is_playing() || world.last_damage(victim).is_none() {
            return;
        }
        world.feed_death(victim);
        if let Some(killer) = world.killer(victim) {
            self.scores.add(killer, POINTS_FOR_A_KILL);
        }
    }
}

/// The screen. Showing the same again sends nothing, so call these a few times a second.
impl Referee {
    /// Tells an audience who they are, and what to do in this phase.
    pub fn brief(
        &self,
        world: &mut dyn World,
        audience: impl Into<Audience>,
        identity: Identity,
        objectives: Objectives,
    ) {
        let objective = match self.round.phase() {
            Phase::Waiting => format!("Waiting for another player. {}", objectives.warm_up),
            Phase::Preparing => objectives.preparing.to_owned(),
            Phase::Playing => objectives.playing.to_owned(),
            Phase::Over => String::new(),
        };
        let audience = audience.into();
        world.show(audience.clone(), "identity", identity);
        let objective = HudItem::Objective(objective.trim_end().to_owned());
        world.show(audience, "objective", objective);
    }

    /// The whole screen of a game of sides: the [clock](Round::show_clock), each side's
    /// [briefing](Self::brief), that of the [benched](Self::bench), and the scoreboard.
    pub fn show_sides(
        &self,
        world: &mut dyn World,
        pacing: Pacing,
        preparing: &str,
        sides: &[(Faction, Objectives)],
    ) {
        self.round.show_clock(world, pacing, preparing);
        self.brief_the_benched(world, Audience::All);
        for &(faction, objectives) in sides {
            let identity = Identity::new(faction.identity, faction.colour);
            self.brief(world, faction, identity, objectives);
        }
        let factions = Vec::from_iter(sides.iter().map(|(faction, _)| *faction));
        self.show_scores(
            world,
            Audience::All,
            "Side",
            |world, player| match Faction::of(world, player, &factions) {
                Some(it) if world.is_living(player) => (it.colour, it.member.to_owned()),
                Some(it) => (it.colour, format!("{}, dead", it.member)),
                None => (GREY, "Watching".to_owned()),
            },
        );
    }

    /// Tells an audience that they watch until the next round.
    pub fn brief_the_benched(&self, world: &mut dyn World, audience: impl Into<Audience>) {
        let later = "You play from the next round on.";
        let objectives = Objectives {
            warm_up: "",
            preparing: later,
            playing: later,
        };
        let identity = Identity::new("You are watching", GREY);
        self.brief(world, audience, identity, objectives);
    }

    /// As [`Scores::show`]. The scoreboard opens by itself once the round is over.
    pub fn show_scores(
        &self,
        world: &mut dyn World,
        audience: impl Into<Audience>,
        column: &str,
        status: impl Fn(&dyn World, EntityId) -> ([u8; 3], String),
    ) {
        let is_open = self.round.phase() == Phase::Over;
        self.scores.show(world, audience, column, is_open, status);
    }
}
