//! The named values that a map pins to an entity with `AddContext`, and tests with a filter.

use super::{EntityId, World};

/// It holds a list of `name:value`, each of which may end in `:` and the time at which it lapses.
const KEY: &str = "ResponseContext";
/// The oldest makes way for one more.
const MOST: usize = 64;

impl dyn World + '_ {
    /// The value of one of an entity's contexts, by its name in any letter case.
    pub fn context(&self, entity: EntityId, name: &str) -> Option<&str> {
        let found = self
            .key(entity, KEY)
            .split(',')
            .find(|it| is_named(it, name))?;
        let mut parts = found.split(':').skip(1);
        let value = parts.next().unwrap_or_default();
        let lapses = parts.next().and_then(|it| it.parse::<f64>().ok());
        lapses.is_none_or(|it| self.time() < it).then_some(value)
    }

    /// Gives an entity a context, for ever or for so many seconds, or with no value takes it away.
    pub fn set_context(
        &mut self,
        entity: EntityId,
        name: &str,
        value: Option<&str>,
        seconds: Option<f32>,
    ) {
        let others = self.key(entity, KEY).split(',');
        let others = others.filter(|it| !it.is_empty() && !is_named(it, name));
        let mut all = Vec::from_iter(others.map(str::to_owned));
        let end = seconds.map_or(String::new(), |it| {
            format!(":{}", self.time() + f64::from(it))
        });
        all.extend(value.map(|value| format!("{name}:{value}{end}")));
        self.set_key(
            entity,
            KEY,
            &all[all.len().saturating_sub(MOST)..].join(","),
        );
    }
}

fn is_named(context: &str, name: &str) -> bool {
    let own = context.split(':').next().unwrap_or_default().trim();
    !own.is_empty() && own.eq_ignore_ascii_case(name)
}
