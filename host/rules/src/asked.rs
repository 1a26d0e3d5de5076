//! Which names a map has looked up, so that an edit to a table regenerates only the maps that it reaches.

use crate::{Rule, Rules, Selector};
use dotbsp_formats::entities::Entity;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Texture(String),
    Material(String, String),
    Model(String),
    Sound(String),
    /// The whole class table, which the manifest of a game with plugins holds.
    AllClasses,
}

impl Rules<'_> {
    /// The names that have been looked up so far; see [`Rules::noting`].
    pub fn asked(&self) -> BTreeSet<Question> {
        self.asked
            .map(|asked| asked.borrow().clone())
            .unwrap_or_default()
    }

    /// A fingerprint of the rows that answer these questions, and of the class and role rows of
    /// these entities.
    pub fn fingerprint_of(&self, questions: &BTreeSet<Question>, entities: &[Entity]) -> String {
        fn content<T>(rule: Option<&Rule<T>>) -> [u8; 32] {
            rule.map(|rule| rule.content).unwrap_or_default()
        }
        let rules = self.noting(None);
        let answers = questions.iter().map(|question| match question {
            Question::Texture(name) => content(rules.texture(name)),
            Question::Material(name, stand_in) => content(rules.material(name, stand_in)),
            Question::Model(path) => content(rules.model(path)),
            Question::Sound(name) => content(rules.sound(name)),
            Question::AllClasses => Sha256::digest(format!("{:?}", rules.all_classes())).into(),
        });
        let classes = BTreeSet::from_iter(entities.iter().map(Entity::class));
        let classes = classes.into_iter().map(|class| content(rules.class(class)));
        let roles = entities.iter().map(|entity| content(rules.role(entity)));
        let boxes = rules.role_rows();
        let boxes = boxes.filter(|rule| matches!(rule.row.selector, Selector::Box(_)));
        let all = answers.chain(classes).chain(roles);
        let all = all.chain(boxes.map(|rule| rule.content));
        hex::encode(all.fold(Sha256::new(), Sha256::chain_update).finalize())
    }
}
