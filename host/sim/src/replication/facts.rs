//! Which facts have changed, and who may know.

use crate::games::{Fact, Facts};
use crate::replicate::Record;
use dotbsp_plugin::component::{EntityId, Value};
use std::collections::BTreeSet;
use std::sync::Arc;

pub(super) struct FactChange<'a> {
    subject: Option<EntityId>,
    name: &'a str,
    before_and_after: [Option<&'a Fact>; 2],
}

impl FactChange<'_> {
    /// `None` if this player would see no difference.
    pub fn record(&self, player: Option<EntityId>) -> Option<Record> {
        let [before, after] = self.before_and_after.map(|fact| {
            fact.filter(|fact| !fact.is_secret || self.subject == player)
                .map_or(&Value::None, |fact| &fact.value)
        });
        (before != after).then(|| Record::Fact(self.subject, self.name.to_owned(), after.clone()))
    }
}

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
        .filter(|change| change.before_and_after[0] != change.before_and_after[1])
        .collect()
}
