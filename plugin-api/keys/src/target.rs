//! Whom the target of a link stands for. The converter, the runtime and the tools all ask here.

/// What kind of target a text is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// `!activator`: whoever began the chain.
    Activator,
    /// `!caller`: the entity that fired the output.
    Caller,
    /// `!self`: the entity that has the text. In a link, that is the caller.
    Itself,
    /// `!player`: the first player.
    Player,
    /// `!pvsplayer`: a player within sight, for which the runtime takes the first player.
    VisiblePlayer,
    /// `!picker`: what the first player looks at. The runtime does not follow it.
    Picker,
    /// Any other text: a name or a class, which may have a `*`. See [`by_name_or_class`].
    Pattern,
}

/// Which of an entity's two texts a pattern is compared with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Name,
    Class,
}

impl Target {
    /// Letter case does not matter.
    pub fn of(text: &str) -> Self {
        const SPECIAL: [(&str, Target); 6] = [
            ("activator", Target::Activator),
            ("caller", Target::Caller),
            ("self", Target::Itself),
            ("player", Target::Player),
            ("pvsplayer", Target::VisiblePlayer),
            ("picker", Target::Picker),
        ];
        let Some(word) = text.strip_prefix('!') else {
            return Self::Pattern;
        };
        SPECIAL
            .into_iter()
            .find(|(special, _)| special.eq_ignore_ascii_case(word))
            .map_or(Self::Pattern, |(_, target)| target)
    }
}

/// The rule for a [`Target::Pattern`]: it stands for the entities whose names match, and only if
/// there are none, for those whose classes do. `find` gives `None` if nothing matches.
#[inline]
pub fn by_name_or_class<T>(mut find: impl FnMut(Label) -> Option<T>) -> Option<T> {
    find(Label::Name).or_else(|| find(Label::Class))
}

/// [`by_name_or_class`], for a `find` that lists its matches.
pub fn all_by_name_or_class<T>(mut find: impl FnMut(Label) -> Vec<T>) -> Vec<T> {
    let found = by_name_or_class(|label| {
        let matches = find(label);
        (!matches.is_empty()).then_some(matches)
    });
    found.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_special_word_is_special() {
        for (text, target) in [
            ("!Activator", Target::Activator),
            ("!caller", Target::Caller),
            ("!SELF", Target::Itself),
            ("!player", Target::Player),
            ("!pvsplayer", Target::VisiblePlayer),
            ("!picker", Target::Picker),
            ("player", Target::Pattern),
            ("!self*", Target::Pattern),
            ("!", Target::Pattern),
            ("", Target::Pattern),
        ] {
            assert_eq!(Target::of(text), target, "{text}");
        }
    }

    #[test]
    fn classes_count_only_if_no_name_matches() {
        let found = |named: &[u8]| {
            all_by_name_or_class(|label| match label {
                Label::Name => named.to_vec(),
                Label::Class => vec![7, 8],
            })
        };
        assert_eq!(found(&[1]), [1]);
        assert_eq!(found(&[]), [7, 8]);
    }
}
