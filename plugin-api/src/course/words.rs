//! What the words of a name or a message mean, by the table in `words.tsv`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// For each word, its meanings.
static TABLE: LazyLock<BTreeMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut table = BTreeMap::<_, Vec<_>>::new();
    let rows = include_str!("words.tsv").lines();
    let rows = rows.filter(|row| !row.starts_with('#')).skip(1);
    for (meaning, words) in rows.filter_map(|row| row.split_once('\t')) {
        for word in words.split_whitespace() {
            table.entry(word).or_default().push(meaning);
        }
    }
    table
});

/// The meanings of a text's words.
pub(super) struct Meanings {
    found: Vec<&'static str>,
    /// Every word is in the table.
    pub is_plain: bool,
}

impl Meanings {
    pub fn of(text: &str) -> Self {
        let mut found = Vec::new();
        let mut is_plain = true;
        for word in words(text).iter().filter(|word| !word.is_empty()) {
            let halves = |at: usize| Some([TABLE.get(&word[..at])?, TABLE.get(&word[at..])?]);
            if let Some(meanings) = TABLE.get(word.as_str()) {
                found.extend(meanings);
            } else if let Some(halves) = word.char_indices().find_map(|(at, _)| halves(at)) {
                found.extend(halves.into_iter().flatten());
            } else {
                is_plain = false;
            }
        }
        Self { found, is_plain }
    }

    pub fn has(&self, meaning: &str) -> bool {
        self.found.contains(&meaning)
    }

    /// Whether it speaks of one stage, or of something beside the course.
    pub fn is_of_a_part(&self) -> bool {
        self.has("part") || self.has("aside")
    }
}

/// In lower case. A word ends at anything but a letter, and before a capital that follows a small letter.
fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut is_after_small = false;
    for letter in text.chars() {
        if !letter.is_alphabetic() || (letter.is_uppercase() && is_after_small) {
            words.push(String::new());
        }
        if letter.is_alphabetic()
            && let Some(word) = words.last_mut()
        {
            word.extend(letter.to_lowercase());
        }
        is_after_small = letter.is_lowercase();
    }
    words
}

#[cfg(test)]
mod tests {
    use super::Meanings;

    #[test]
    fn only_whole_words_count() {
        for name in [
            "win",
            "Runner_End2",
            "theEndRoom",
            "endzone",
            "tp ziel",
            "ФИНИШ",
        ] {
            assert!(Meanings::of(name).has("end"), "{name}");
        }
        for name in [
            "window_trap",
            "legend",
            "wind",
            "endless",
            "finger",
            "metal",
        ] {
            assert!(!Meanings::of(name).has("end"), "{name}");
        }
    }
}
