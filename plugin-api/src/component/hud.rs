//! What a game shows on its players' screens. A game says what is shown, and each client how.

use super::{Audience, EntityId, Internals};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// One thing on the screen. For a line of the feed, raise the event [`Feed`](crate::kinds::events::Feed).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HudItem {
    /// Who the player is.
    Identity(Identity),
    /// What they should do, as a sentence.
    Objective(String),
    /// A time that runs by itself.
    Clock(Clock),
    /// A number with a label.
    Counter(Counter),
    /// What the use key would do, under the crosshair. See also [`Hud::set_prompt`].
    Prompt(String),
    /// Large words that cannot be missed.
    Banner(Banner),
    /// A table, which a player calls up with a key.
    Scoreboard(Scoreboard),
    /// A sign in the world, which shows through walls.
    Marker(Marker),
}

/// Who a player is, such as "You are a hunter".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Identity {
    /// The words.
    pub text: String,
    /// Their side's colour.
    pub colour: [u8; 3],
}

/// A time with a label. The client runs it, so it is set only once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clock {
    /// Such as "Time left".
    pub label: String,
    /// What it shows.
    pub reading: Reading,
}

/// What a [`Clock`] shows. A moment is a [`World::time`](super::World::time).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reading {
    /// The time that is left until a moment.
    Until(f64),
    /// The time that has passed since a moment.
    Since(f64),
    /// So many seconds.
    Stopped(f32),
}

/// A number with a label.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counter {
    /// Such as "Props left".
    pub label: String,
    /// The number.
    pub value: i32,
    /// What it is a part of.
    pub total: Option<i32>,
}

/// Large words in the middle of the screen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Banner {
    /// A few words.
    pub title: String,
    /// A sentence below them.
    pub detail: String,
    /// Of the title.
    pub colour: [u8; 3],
    /// The [`World::time`](super::World::time) at which it goes; `None` to stay.
    pub until: Option<f64>,
}

/// A table of players or sides.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scoreboard {
    /// A line above it.
    pub title: String,
    /// The headings.
    pub columns: Vec<String>,
    /// From the top.
    pub rows: Vec<ScoreRow>,
    /// It is shown without the key, as at the end of a round.
    pub is_open: bool,
}

/// One row of a [`Scoreboard`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScoreRow {
    /// One for each column.
    pub cells: Vec<String>,
    /// Of its first cell.
    pub colour: [u8; 3],
}

/// A sign at a place, or on an entity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Marker {
    /// What it says.
    pub label: String,
    /// Of the sign.
    pub colour: [u8; 3],
    /// What it follows. A client that is not sent that entity is not sent the marker either.
    pub entity: Option<EntityId>,
    /// In the world, or with an entity, from that one's origin.
    pub place: Vec3,
}

/// Choices for one player.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Menu {
    /// By which [`Game::chose`](crate::game::Game::chose) knows it.
    pub key: String,
    /// The question.
    pub title: String,
    /// The answers, of which there may be [`Buttons::MOST_CHOICES`](super::Buttons::MOST_CHOICES).
    pub choices: Vec<String>,
}

const WHITE: [u8; 3] = [255; 3];

impl Identity {
    /// With its words and its colour.
    pub fn new(text: impl Into<String>, colour: [u8; 3]) -> Self {
        let text = text.into();
        Self { text, colour }
    }
}

impl Clock {
    /// With its label and its reading.
    pub fn new(label: impl Into<String>, reading: Reading) -> Self {
        let label = label.into();
        Self { label, reading }
    }
}

impl Counter {
    /// With no total.
    pub fn new(label: impl Into<String>, value: i32) -> Self {
        Self {
            label: label.into(),
            value,
            total: None,
        }
    }

    /// As a part of a total.
    #[must_use]
    pub fn of(self, total: i32) -> Self {
        let total = Some(total);
        Self { total, ..self }
    }
}

impl Banner {
    /// White, and staying until it is hidden.
    pub fn new(title: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            detail: detail.into(),
            colour: WHITE,
            until: None,
        }
    }

    /// In another colour.
    #[must_use]
    pub fn colour(self, colour: [u8; 3]) -> Self {
        Self { colour, ..self }
    }

    /// Going at this time.
    #[must_use]
    pub fn until(self, time: f64) -> Self {
        let until = Some(time);
        Self { until, ..self }
    }
}

impl Scoreboard {
    /// With its headings, and no rows yet.
    pub fn new(title: impl Into<String>, columns: &[&str]) -> Self {
        Self {
            title: title.into(),
            columns: columns.iter().map(|&column| column.to_owned()).collect(),
            rows: Vec::new(),
            is_open: false,
        }
    }

    /// Adds a row at the bottom.
    pub fn add_row(&mut self, colour: [u8; 3], cells: impl IntoIterator<Item = String>) {
        let cells = cells.into_iter().collect();
        self.rows.push(ScoreRow { cells, colour });
    }
}

impl Marker {
    /// At a place in the world.
    pub fn at(place: Vec3, label: impl Into<String>, colour: [u8; 3]) -> Self {
        Self {
            label: label.into(),
            colour,
            entity: None,
            place,
        }
    }

    /// So many units above an entity's origin, wherever that goes.
    pub fn above(entity: EntityId, height: f32, label: impl Into<String>, colour: [u8; 3]) -> Self {
        Self {
            entity: Some(entity),
            ..Self::at(Vec3::Z * height, label, colour)
        }
    }
}

impl Menu {
    /// With its key, its question and its answers.
    pub fn new(
        key: &str,
        title: impl Into<String>,
        choices: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            key: key.to_owned(),
            title: title.into(),
            choices: choices.into_iter().map(Into::into).collect(),
        }
    }
}

macro_rules! into_hud_item {
    ($($kind:ident),*) => {$(
        impl From<$kind> for HudItem {
            fn from(item: $kind) -> Self {
                Self::$kind(item)
            }
        }
    )*};
}

into_hud_item!(Identity, Clock, Counter, Banner, Scoreboard, Marker);

/// The screen. A new round clears all of it. Setting what is already shown sends nothing.
pub trait Hud: Internals {
    /// Shows an item to an audience under a key, or with `None` withdraws it. Of several under one key
    /// a player gets their own, else their side's, else that for all. Clients order items by key.
    fn set_hud(&mut self, audience: Audience, key: &str, item: Option<HudItem>);
    /// Says what these players read while an entity is under their crosshair and in reach.
    fn set_prompt(&mut self, entity: EntityId, audience: Audience, text: Option<&str>);
    /// Offers a player a menu in place of their last, or with `None` withdraws that. The answer is one
    /// of their [buttons](super::Buttons::choice), and so is recorded and replayed like any input.
    fn set_menu(&mut self, player: EntityId, menu: Option<Menu>);
    /// The menu that they have yet to answer.
    fn menu(&self, player: EntityId) -> Option<Menu>;
}
