//! Which names a map has looked up, so that an edit to a table regenerates only the maps that it reaches.

use crate::{Origin, Rule, Rules, Selector};
use dotbsp_formats::entities::Entity;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Texture(String),
    StandIn(String),
    Material(String, String),
    Model(String),
    Sound(String),
    Class(String),
    /// The `match` of a role row that has answered.
    Role(String),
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

    /// The rows in the user's files that answer none of these questions. A box always counts as used.
    pub fn unused(&self, questions: &BTreeSet<Question>) -> Vec<Origin> {
        fn origin<T>(rule: Option<&Rule<T>>) -> Option<&Origin> {
            Some(&rule?.origin)
        }
        let rows = self.tiers.iter().flat_map(|tier| tier.origins());
        let mut rows = Vec::from_iter(rows.filter(|origin| origin.is_in_a_file()));
        let rules = self.noting(None);
        for question in questions {
            if rows.is_empty() {
                break;
            }
            let used = match question {
                Question::Texture(name) => origin(rules.texture(name)),
                Question::StandIn(id) => origin(rules.texture_stand_in(id)),
                Question::Material(name, stand_in) => origin(rules.material(name, stand_in)),
                Question::Model(path) => origin(rules.model(path)),
                Question::Sound(name) => origin(rules.sound(name)),
                Question::Class(class) => origin(rules.class(class)),
                Question::Role(pattern) => {
                    origin(rules.role_rows().find(|it| it.origin.pattern == *pattern))
                }
                Question::AllClasses => None,
            };
            rows.retain(|&row| used.is_none_or(|used| !std::ptr::eq(row, used)));
        }
        rows.into_iter().cloned().collect()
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
            Question::StandIn(id) => content(rules.texture_stand_in(id)),
            // The entities below stand for these.
            Question::Class(_) | Question::Role(_) => [0; 32],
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
