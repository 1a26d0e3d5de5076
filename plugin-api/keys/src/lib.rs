//! How the Source engine reads the text of entity keys. The map reader and the
//! runtime share it, so that they cannot disagree.

mod index;
mod number;
mod target;

pub use index::NameIndex;
pub use number::{colour, float, floats, int};
pub use target::{Label, Target, all_by_name_or_class, by_name_or_class};

/// A key as the engine sees it: without trailing spaces or anything from a `#`.
pub fn key_name(key: &str) -> &str {
    key.split('#').next().unwrap_or_default().trim_end()
}

/// Newer compilers separate a link's fields with the byte 0x1B instead of a comma.
pub fn link_fields(value: &str) -> std::str::Split<'_, char> {
    value.split(if value.contains('\x1b') { '\x1b' } else { ',' })
}

/// The fields of a value that is a link whatever its key is called: there are
/// exactly five, and the last two are numbers.
pub fn whole_link(value: &str) -> Option<[&str; 5]> {
    let mut fields = link_fields(value);
    let mut field = || fields.next();
    let link @ [.., delay, times] = [field()?, field()?, field()?, field()?, field()?];
    let is_number = |text: &str| text.trim().parse::<f32>().is_ok_and(f32::is_finite);
    (field().is_none() && is_number(delay) && is_number(times)).then_some(link)
}

/// Whether a name matches, in any letter case. `*` means "the rest is anything",
/// and what follows it is ignored.
pub fn name_matches(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, _)) => name
            .get(..start.len())
            .is_some_and(|head| head.eq_ignore_ascii_case(start)),
        None => name.eq_ignore_ascii_case(pattern),
    }
}
