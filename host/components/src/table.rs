//! The small tables of `rules/` that are compiled into the components.

/// The rows under the header.
pub(crate) fn rows<const N: usize>(table: &str) -> impl Iterator<Item = [&str; N]> {
    let lines = table.lines().filter(|line| !line.starts_with('#')).skip(1);
    lines.map(|line| {
        let cells = Vec::from_iter(line.split('\t'));
        cells.try_into().expect("a row has a cell for each column")
    })
}
