//! What `rules/characters.tsv` says of a class.

use dotbsp_plugin::component::{Posture, name_matches};
use dotbsp_plugin::prelude::*;

pub const MODELS: [&str; 3] = [
    "models/dotbsp/npc_person.mdl",
    "models/dotbsp/npc_small.mdl",
    "models/dotbsp/npc_large.mdl",
];

#[derive(Clone, Copy)]
pub struct Kind {
    body: &'static str,
    pub health: f32,
    pub walk: f32,
    pub run: f32,
    pub damage: f32,
    pub pause: f32,
    pub is_hostile: bool,
}

impl Kind {
    pub fn of(cx: &Context) -> Self {
        let class = cx.world.class(cx.me).unwrap_or_default();
        let lines = include_str!("../rules/characters.tsv").lines();
        let mut rows = lines.filter(|line| !line.starts_with('#')).skip(1);
        let is_its_own = |row: &&str| {
            let patterns = row.split('\t').next().unwrap_or_default();
            patterns.split('|').any(|it| name_matches(it, class))
        };
        let row = rows
            .find(is_its_own)
            .expect("the last row matches every class");
        let cells = Vec::from_iter(row.split('\t'));
        let number = |at: usize| cells[at].parse().expect("the table has a number here");
        Self {
            body: cells[1],
            health: number(2),
            walk: number(3),
            run: number(4),
            damage: number(5),
            pause: number(6),
            is_hostile: cells[7] == "yes",
        }
    }

    /// Gives the entity the model that is hit. A person is drawn as a character instead.
    pub fn dress(self, cx: &mut Context) {
        let [person, small, large] = MODELS;
        let (model, character) = match self.body {
            "small" => (small, None),
            "large" => (large, None),
            "hunched" => (
                person,
                Some(Character::new([120, 130, 80]).posture(Posture::Hunched)),
            ),
            _ if self.is_hostile => (person, Some(Character::new([70, 80, 110]))),
            _ => (person, Some(Character::new([150, 170, 190]))),
        };
        cx.world.set_model(cx.me, model);
        if let Some(character) = character {
            cx.world.set_appearance(cx.me, character.into());
        }
    }
}
