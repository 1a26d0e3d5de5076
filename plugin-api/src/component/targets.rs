//! Whom a link would reach in a running map.

use super::{EntityId, World};
use dotbsp_keys::{Label, Target, all_by_name_or_class};

impl dyn World + '_ {
    /// The entities that a link of `sender` with this target would reach now, oldest first.
    /// `!activator` gives none, because it is known only once the output is fired.
    pub fn receivers(&self, sender: EntityId, target: &str) -> Vec<EntityId> {
        match Target::of(target) {
            Target::Caller | Target::Itself => vec![sender],
            Target::Player | Target::VisiblePlayer => {
                Vec::from_iter(self.players().first().copied())
            }
            Target::Activator | Target::Picker => Vec::new(),
            Target::Pattern => all_by_name_or_class(|label| match label {
                Label::Name => self.find(target),
                Label::Class => self.of_class(target),
            }),
        }
    }
}
