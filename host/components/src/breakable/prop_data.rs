//! The classes that a brush's `propdata` key chooses from, with the base game's figures for each.

use dotbsp_plugin::component::Context;

/// What each kind of damage is multiplied by.
#[derive(Clone, Copy)]
pub(super) struct DamageFactors {
    pub bullet: f32,
    pub club: f32,
    pub blast: f32,
}

#[derive(Clone, Copy)]
pub(super) struct PropData {
    /// It replaces the `health` key. With 0, damage never breaks the brush.
    pub health: i32,
    pub factors: DamageFactors,
}

/// For whatever has no prop data.
pub(super) const USUAL: DamageFactors = factors(0.5, 1.5, 1.25);

const WOOD: DamageFactors = factors(0.75, 2.0, 1.5);
const METAL: DamageFactors = factors(1.0, 1.0, 1.0);
const CARDBOARD: DamageFactors = factors(0.5, 1.25, 1.5);
const STONE: DamageFactors = factors(1.0, 1.0, 1.0);
const GLASS: DamageFactors = factors(1.0, 1.0, 0.1);
const PLASTIC: DamageFactors = factors(1.0, 1.0, 1.0);
const POTTERY: DamageFactors = factors(1.0, 1.25, 1.5);
const WINDOW: DamageFactors = factors(0.5, 1.0, 1.0);

/// Each material, with the health of its sizes. The key numbers them all in this order, from 1.
const CLASSES: [(DamageFactors, &[i32]); 8] = [
    (WOOD, &[6, 20, 30, 50, 130]),
    (METAL, &[0, 0, 0]),
    (CARDBOARD, &[10, 20, 40]),
    (STONE, &[50, 100, 200, 400]),
    (GLASS, &[5]),
    (PLASTIC, &[0, 0, 0]),
    (POTTERY, &[5, 40, 70, 100]),
    (WINDOW, &[15]),
];

/// `None` if the key is absent, 0 or unknown.
pub(super) fn of_brush(cx: &Context) -> Option<PropData> {
    let index = usize::try_from(cx.int("propdata")).ok()?.checked_sub(1)?;
    CLASSES
        .into_iter()
        .flat_map(|(factors, sizes)| {
            sizes
                .iter()
                .map(move |&health| PropData { health, factors })
        })
        .nth(index)
}

const fn factors(bullet: f32, club: f32, blast: f32) -> DamageFactors {
    DamageFactors {
        bullet,
        club,
        blast,
    }
}
