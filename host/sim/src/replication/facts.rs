//! Which facts have changed, and who may know.

use crate::display::Viewer;
use crate::games::{Facts, Published};
use crate::replicate::Record;
use dotbsp_plugin::component::{EntityId, Value};
use std::collections::BTreeSet;
use std::sync::Arc;

pub(super) struct FactChange<'a> {
    subject: Option<EntityId>,
    name: &'a str,
    before_and_after: [Option<&'a Published>; 2],
}

impl FactChange<'_> {
    /// `None` if a client would see no difference. `viewers` are what it was before, and is now.
    pub fn record(&self, viewers: [&Viewer; 2]) -> Option<Record> {
        let [before, after] = [0, 1].map(|when| match self.before_and_after[when] {
            Some(published) if published.is_for(self.subject, viewers[when]) => {
                &published.fact.value
            }
            _ => &Value::None,
        });
        (before != after).then(|| Record::Fact(self.subject, self.name.to_owned(), after.clone()))
    }
}

/// A fact with an audience counts as changed whenever any fact does, as that may be a player's side.
pub(super) fn changed_facts<'a>(before: &'a Facts, after: &'a Facts) -> Vec<FactChange<'a>> {
    if Arc::ptr_eq(before, after) {
        return Vec::new();
    }
    let names: BTreeSet<_> = [before, after]
        .into_iter()
        .flat_map(|facts| facts.iter())
        .flat_map(|(&subject, facts)| facts.keys().map(move |name| (subject, name.as_str())))
        .collect();
    let changes = names.into_iter().map(|(subject, name)| FactChange {
        subject,
        name,
        before_and_after: [before, after].map(|facts| facts.get(&subject)?.get(name)),
    });
    changes
        .filter(|change| {
            let [before, after] = change.before_and_after;
            before != after || after.is_some_and(|it| it.audience.is_some())
        })
        .collect()
}
