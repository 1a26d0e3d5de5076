//! Runs that the real engine recorded: reading one, and replaying its inputs.

mod replay;
mod report;
mod start;

pub use replay::replay;
pub use report::{Divergence, Replay, TOLERANCE};

use dotbsp_formats::{Error, Result, limits, text, tsv};
use dotbsp_plugin::component::{Buttons, Command};
use glam::{DVec3, Vec2};
use std::ops::RangeInclusive;

const COLUMNS: [&str; 7] = ["tick", "x", "y", "z", "pitch", "yaw", "buttons"];
const TICK_RATES: RangeInclusive<f64> = 10.0..=1000.0;
/// No coordinate or angle is larger than this.
const FAR: f64 = 1e6;

/// The engine's bits in the `buttons` column.
mod key {
    pub const ATTACK: u32 = 1;
    pub const JUMP: u32 = 1 << 1;
    pub const DUCK: u32 = 1 << 2;
    pub const FORWARD: u32 = 1 << 3;
    pub const BACK: u32 = 1 << 4;
    pub const USE: u32 = 1 << 5;
    pub const LEFT: u32 = 1 << 9;
    pub const RIGHT: u32 = 1 << 10;
    pub const WALK: u32 = 1 << 17;
}

#[derive(Debug)]
pub struct Recording {
    /// Ticks a second.
    pub rate: f64,
    /// At least two, a tick apart. The first two have an origin.
    pub rows: Vec<Row>,
    /// The tick after which the game slowed the player to a halt, as Momentum Mod 0.8 does once its timer stops.
    slowed_after: Option<i64>,
}

/// The state at the end of a tick, and the input that led to it.
#[derive(Debug, Clone, Copy)]
pub struct Row {
    pub line: usize,
    pub tick: i64,
    /// `None` where the recording holds no position.
    pub origin: Option<DVec3>,
    /// Pitch and yaw.
    pub view: Vec2,
    keys: u32,
}

impl Recording {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        limits::within(bytes.len(), limits::TEXT_FILE, "bytes")?;
        let text = text::decode(bytes)?;
        let rows = tsv::read_foreign(bytes, &COLUMNS)?;
        let rows: Vec<Row> = rows.iter().map(Row::parse).collect::<Result<_>>()?;
        if rows.len() < 2 {
            return Err(Error::Foreign(
                "a recording needs at least two rows, to give the body its place and velocity"
                    .into(),
            ));
        }
        if let Some(row) = rows[..2].iter().find(|row| row.origin.is_none()) {
            let why = "the first two rows need x, y and z, to give the body its place and velocity";
            return Err(Error::at_line(row.line, why));
        }
        for (before, row) in rows.iter().zip(&rows[1..]) {
            if row.tick != before.tick + 1 {
                let why = format!(
                    "tick {} follows tick {}; a recording needs one row for each tick, in order",
                    row.tick, before.tick
                );
                return Err(Error::at_line(row.line, why));
            }
        }
        Ok(Self {
            rate: tick_rate(&text)?,
            rows,
            slowed_after: slowed_after(&text)?,
        })
    }

    /// How fast the player's own time ran in the step that ends in this row.
    pub fn time_scale(&self, row: &Row) -> f64 {
        /// Each tick is this much shorter than the one before.
        const SLOWDOWN: f64 = 0.9;
        match self.slowed_after {
            Some(last) if row.tick > last => libm::pow(SLOWDOWN, (row.tick - last) as f64),
            _ => 1.0,
        }
    }
}

impl Row {
    /// Its view and keys.
    pub fn command(&self) -> Command {
        /// The share of the run speed that the walk key leaves.
        const WALKING: f32 = 0.52;
        let is_down = |key: u32| self.keys & key != 0;
        let axis = |more, less| f32::from(is_down(more)) - f32::from(is_down(less));
        let mut wish = Vec2::new(axis(key::FORWARD, key::BACK), axis(key::RIGHT, key::LEFT));
        if is_down(key::WALK) {
            wish = wish.clamp_length_max(WALKING);
        }
        Command {
            forward: wish.x,
            side: wish.y,
            look: Some(self.view.into()),
            buttons: Buttons::ATTACK.when(is_down(key::ATTACK))
                | Buttons::JUMP.when(is_down(key::JUMP))
                | Buttons::CROUCH.when(is_down(key::DUCK))
                | Buttons::USE.when(is_down(key::USE)),
        }
    }

    /// Whether both keys are down: of forward and back, and of left and right.
    fn opposed_keys(&self) -> [bool; 2] {
        [key::FORWARD | key::BACK, key::LEFT | key::RIGHT].map(|both| self.keys & both == both)
    }

    fn parse(row: &tsv::Row) -> Result<Self> {
        let number = |column: &str| number(row, column);
        let has_origin = ["x", "y", "z"].iter().any(|axis| row.get(axis).is_some());
        let origin = if has_origin {
            Some(DVec3::new(number("x")?, number("y")?, number("z")?))
        } else {
            None
        };
        Ok(Self {
            line: row.line,
            tick: whole_number(row, "tick")?,
            origin,
            view: Vec2::new(number("pitch")? as f32, number("yaw")? as f32),
            // A recorder may write the highest bit as a sign.
            keys: whole_number(row, "buttons")? as u32,
        })
    }
}

fn number(row: &tsv::Row, column: &str) -> Result<f64> {
    let text = row.require(column)?;
    match text.parse() {
        Ok(number) if (-FAR..=FAR).contains(&number) => Ok(number),
        _ => Err(row.error(format!(
            "{column} is \"{text}\"; write a number from -{FAR} to {FAR}, with a point before any decimals"
        ))),
    }
}

/// One that fits 32 bits, with or without a sign.
fn whole_number(row: &tsv::Row, column: &str) -> Result<i64> {
    let text = row.require(column)?;
    let range = f64::from(i32::MIN)..=f64::from(u32::MAX);
    match text.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && range.contains(&number) => Ok(number as i64),
        _ => Err(row.error(format!(
            "{column} is \"{text}\"; write a whole number of at most 32 bits"
        ))),
    }
}

/// The line and the value of the first `# name: value`.
fn property<'a>(text: &'a str, name: &str) -> Option<(usize, &'a str)> {
    (1..).zip(text.lines()).find_map(|(number, line)| {
        // A spreadsheet may have quoted the line, and filled the row with empty cells.
        let comment = line.trim().trim_matches('"').strip_prefix('#')?;
        let (found, value) = comment.split_once(':')?;
        let is_wanted = found.trim().eq_ignore_ascii_case(name);
        is_wanted.then_some((number, value.trim()))
    })
}

fn tick_rate(text: &str) -> Result<f64> {
    let Some((line, written)) = property(text, "tick_rate") else {
        return Err(Error::Foreign(
            "it does not give its tick rate; add a line such as \"# tick_rate: 100\" above the header".into(),
        ));
    };
    let rate = written.parse().ok();
    let Some(rate) = rate.filter(|rate| TICK_RATES.contains(rate)) else {
        let why = format!(
            "tick_rate is \"{written}\"; write the ticks in a second, from {} to {}",
            TICK_RATES.start(),
            TICK_RATES.end()
        );
        return Err(Error::at_line(line, why));
    };
    // The engine is set by the length of its tick, so 66.67 stands for exactly 15 ms.
    let of_whole_milliseconds = 1000.0 / f64::round(1000.0 / rate);
    if (rate - of_whole_milliseconds).abs() < 0.01 {
        Ok(of_whole_milliseconds)
    } else {
        Ok(rate)
    }
}

fn slowed_after(text: &str) -> Result<Option<i64>> {
    let format = property(text, "format");
    if !format.is_some_and(|(_, format)| format.starts_with("Momentum MOMR")) {
        return Ok(None);
    }
    let Some((line, written)) = property(text, "timer_stop") else {
        return Ok(None);
    };
    match written.parse::<u32>() {
        Ok(tick) => Ok(Some(tick.into())),
        Err(_) => {
            let why = format!("timer_stop is \"{written}\"; write the number of a tick");
            Err(Error::at_line(line, why))
        }
    }
}
