//! Finds the names that match a pattern without looking at the others.

/// Numbered names, for any number of searches by the rule of [`name_matches`](crate::name_matches).
#[derive(Debug, Clone, Default)]
pub struct NameIndex {
    /// In lower case and sorted, so that those which start alike lie together.
    names: Vec<(String, usize)>,
}

impl NameIndex {
    /// A name's number is its place in the list. An empty name matches nothing.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let numbered = names.into_iter().map(str::to_ascii_lowercase).zip(0..);
        let mut names = Vec::from_iter(numbered.filter(|(name, _)| !name.is_empty()));
        names.sort_unstable();
        Self { names }
    }

    /// The numbers of the names that match, in rising order.
    pub fn matching(&self, pattern: &str) -> Vec<usize> {
        let found = search(&self.names, pattern, |(name, _)| name);
        let mut numbers = Vec::from_iter(found.iter().map(|&(_, number)| number));
        numbers.sort_unstable();
        numbers
    }
}

fn search<'a, T>(sorted: &'a [T], pattern: &str, name_of: impl Fn(&T) -> &String) -> &'a [T] {
    let start = pattern.split('*').next().unwrap_or_default();
    let start = start.to_ascii_lowercase();
    let onward = &sorted[sorted.partition_point(|item| *name_of(item) < start)..];
    &onward[..onward.partition_point(|item| crate::name_matches(pattern, name_of(item)))]
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    #[test]
    fn it_finds_what_a_look_at_every_name_finds() {
        let names = [
            "Door", "door2", "", "DOOR", "doo", "dör", "e", "d*", "door_b",
        ];
        let index = NameIndex::new(names);
        for pattern in [
            "door", "DOOR*", "d*r", "*", "", "dö*", "DÖ*", "do", "f*", "e",
        ] {
            let matches = |&at: &usize| crate::name_matches(pattern, names[at]);
            let named = (0..names.len()).filter(|&at| !names[at].is_empty());
            let expected = Vec::from_iter(named.filter(matches));
            assert_eq!(index.matching(pattern), expected, "{pattern}");
        }
    }

    #[test]
    fn a_search_looks_at_few_names() {
        let names = Vec::from_iter((0..100_000).map(|number| format!("trap{number:05}")));
        for (pattern, count) in [("trap54321", 1), ("Trap543*", 100), ("nobody", 0)] {
            let looks = Cell::new(0);
            let found = search(&names, pattern, |name| {
                looks.set(looks.get() + 1);
                name
            });
            assert_eq!(found.len(), count);
            assert!(looks.get() <= 40, "{pattern}: {}", looks.get());
        }
    }
}
