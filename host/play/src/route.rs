//! Routes: what the bot is to do, as a short TOML file.

use crate::state::Condition;
use dotbsp_formats::text::{decode, line_of};
use glam::DVec3;
use serde::Deserialize;
use std::collections::BTreeSet;
use toml::Spanned;

const VERSION: u32 = 1;
/// No wait may be longer, in seconds.
const LONGEST: f64 = 3600.0;

#[derive(Debug, Clone)]
pub struct Route {
    pub map: Option<String>,
    pub game: Option<String>,
    pub seeds: Vec<u64>,
    /// It may jump to a state, so it proves nothing about the way there.
    pub is_probe: bool,
    pub bodies: Vec<Body>,
    /// If the game waits for more players, idle ones join until its round begins.
    pub fills_round: bool,
    pub segments: Vec<Segment>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    pub name: String,
    /// The role of its spawn.
    pub spawn: Option<String>,
    pub team: Option<i32>,
}

#[derive(Debug, Clone)]
pub struct Segment {
    pub name: String,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone)]
pub struct Step {
    /// An index into the route's bodies.
    pub body: usize,
    pub deed: Deed,
    /// Where it stands in its file.
    pub line: usize,
}

#[derive(Debug, Clone)]
pub enum Deed {
    /// Presses the start, if that is a button. No file has this step.
    StartClock,
    /// By roles alone: to the finish, and if that is a button, presses it.
    Finish,
    Travel(Target),
    Use(String),
    Break(String),
    /// A hint: runs at a point, and jumps after so many seconds, or at the edge.
    Jump(DVec3, Option<f64>),
    /// Holds a key for so many seconds, looking at a role, an entity or a body. It claims no success.
    Press(Key, Option<String>, f64),
    /// Answers the open menu, with the choice that has this text.
    Choose(String),
    /// Takes in hand the weapon with this name.
    Wield(String),
    Wait(f64),
    WaitUntil(Condition, f64),
    Expect(Condition),
    Beat(String),
    /// For probes only.
    Put(DVec3),
    Fire([String; 3]),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Forward,
    Jump,
    Use,
    Attack,
    Attack2,
    Reload,
    Drop,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "a role, a name, or a point as [x, y, z]")]
pub enum Target {
    Named(String),
    /// A hint.
    Waypoint(DVec3),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<Spanned<u32>>,
    map: Option<String>,
    game: Option<String>,
    seeds: Option<Spanned<Vec<u64>>>,
    #[serde(default)]
    probe: bool,
    #[serde(default)]
    fill: bool,
    #[serde(default)]
    body: Vec<Spanned<Body>>,
    segment: Spanned<Vec<FileSegment>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileSegment {
    name: Option<String>,
    steps: Vec<Spanned<FileStep>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileStep {
    body: Option<String>,
    finish: Option<bool>,
    travel: Option<Target>,
    r#use: Option<String>,
    r#break: Option<String>,
    jump: Option<DVec3>,
    after: Option<f64>,
    press: Option<Key>,
    at: Option<String>,
    hold: Option<f64>,
    choose: Option<String>,
    wield: Option<String>,
    wait: Option<f64>,
    wait_until: Option<Condition>,
    within: Option<f64>,
    expect: Option<Condition>,
    beat: Option<String>,
    put: Option<DVec3>,
    fire: Option<String>,
}

impl Route {
    /// From a spawn to the finish, by roles alone.
    pub fn plain(seed: u64) -> Self {
        let steps = [Deed::StartClock, Deed::Finish, Deed::Beat("finish".into())]
            .map(|deed| Step {
                body: 0,
                deed,
                line: 0,
            })
            .into();
        Self {
            map: None,
            game: None,
            seeds: vec![seed],
            is_probe: false,
            fills_round: true,
            bodies: vec![Body::lone()],
            segments: vec![Segment {
                name: "spawn to finish".into(),
                steps,
            }],
        }
    }

    pub fn parse(bytes: &[u8]) -> dotbsp_formats::Result<Self> {
        let text = decode(bytes)?;
        let line = |offset: usize| line_of(text.as_bytes(), offset);
        let fault =
            |offset: usize, cause: &str| dotbsp_formats::Error::at_line(line(offset), cause);
        let newer = toml::from_str::<toml::Table>(&text)
            .ok()
            .and_then(|table| table.get("version")?.as_integer())
            .filter(|&version| version > VERSION.into());
        if let Some(version) = newer {
            return Err(fault(
                0,
                &format!(
                    "route version {version} is newer than this dotbsp reads ({VERSION}); update dotbsp"
                ),
            ));
        }
        let file: File = toml::from_str(&text)
            .map_err(|error| fault(error.span().map_or(0, |span| span.start), error.message()))?;
        if let Some(version) = file.version.filter(|version| *version.get_ref() == 0) {
            return Err(fault(version.span().start, "versions count from 1"));
        }
        if let Some(seeds) = file
            .seeds
            .as_ref()
            .filter(|seeds| seeds.get_ref().is_empty())
        {
            return Err(fault(seeds.span().start, "give at least one seed"));
        }
        let mut names = BTreeSet::new();
        if let Some(twin) = file
            .body
            .iter()
            .find(|body| !names.insert(body.get_ref().name.to_lowercase()))
        {
            return Err(fault(twin.span().start, "another body has this name"));
        }
        let mut bodies: Vec<Body> = file.body.into_iter().map(Spanned::into_inner).collect();
        bodies.extend(bodies.is_empty().then(Body::lone));
        if file
            .segment
            .get_ref()
            .iter()
            .all(|segment| segment.steps.is_empty())
        {
            return Err(fault(file.segment.span().start, "the route has no steps"));
        }

        let step = |step: Spanned<FileStep>| {
            let start = step.span().start;
            step.into_inner()
                .resolve(&bodies, file.probe, line(start))
                .map_err(|cause| fault(start, &cause))
        };
        let segments = (1..)
            .zip(file.segment.into_inner())
            .map(|(number, segment): (u32, _)| {
                Ok(Segment {
                    name: segment.name.unwrap_or(number.to_string()),
                    steps: segment
                        .steps
                        .into_iter()
                        .map(step)
                        .collect::<dotbsp_formats::Result<_>>()?,
                })
            });
        let segments = segments.collect::<dotbsp_formats::Result<_>>()?;
        Ok(Self {
            map: file.map,
            game: file.game,
            seeds: file.seeds.map_or(vec![0], Spanned::into_inner),
            is_probe: file.probe,
            fills_round: file.fill,
            bodies,
            segments,
        })
    }

    pub fn has_hints(&self) -> bool {
        self.segments
            .iter()
            .flat_map(|segment| &segment.steps)
            .any(|step| {
                matches!(
                    step.deed,
                    Deed::Jump(..) | Deed::Travel(Target::Waypoint(_))
                )
            })
    }
}

impl Segment {
    pub fn beats(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| step.deed.beat())
    }
}

impl Deed {
    /// Whether the bot must find its own inputs for it.
    pub fn is_errand(&self) -> bool {
        matches!(
            self,
            Self::Finish | Self::Travel(_) | Self::Use(_) | Self::Break(_) | Self::Jump(..)
        )
    }

    /// The name, if it is a beat.
    pub fn beat(&self) -> Option<&str> {
        match self {
            Self::Beat(name) => Some(name),
            _ => None,
        }
    }
}

impl Body {
    pub fn lone() -> Self {
        Self {
            name: "bot".into(),
            spawn: None,
            team: None,
        }
    }
}

impl FileStep {
    fn resolve(self, bodies: &[Body], is_probe: bool, line: usize) -> Result<Step, String> {
        let known = |name: &String| {
            bodies
                .iter()
                .position(|body| body.name.eq_ignore_ascii_case(name))
                .ok_or(format!("there is no body called \"{name}\""))
        };
        let body = self.body.as_ref().map_or(Ok(0), known)?;
        let points = [
            self.jump,
            self.put,
            if let Some(Target::Waypoint(point)) = self.travel {
                Some(point)
            } else {
                None
            },
        ];
        let checks = [
            (
                [self.after, self.hold, self.wait, self.within]
                    .iter()
                    .flatten()
                    .all(|seconds| (0.0..=LONGEST).contains(seconds)),
                "a time must lie between 0 and 3600 seconds",
            ),
            (
                points
                    .iter()
                    .flatten()
                    .all(|point| point.abs().cmplt(DVec3::splat(1e6)).all()),
                "the point lies outside any map",
            ),
            (
                self.after.is_none() || self.jump.is_some(),
                "`after` goes with `jump`",
            ),
            (
                self.press.is_some() || (self.at.is_none() && self.hold.is_none()),
                "`at` and `hold` go with `press`",
            ),
            (
                self.within.is_none() || self.wait_until.is_some(),
                "`within` goes with `wait_until`",
            ),
            (
                is_probe || (self.put.is_none() && self.fire.is_none()),
                "a playthrough never jumps to a state; `put` and `fire` need `probe = true`",
            ),
            (
                self.fire.as_ref().is_none_or(|fire| fire.contains(':')),
                "write `fire` as TARGET:INPUT or TARGET:INPUT:PARAM",
            ),
        ];
        checks
            .into_iter()
            .find(|(holds, _)| !holds)
            .map_or(Ok(()), |(_, cause)| Err(cause))?;
        let fire = |text: String| {
            let mut parts = text.splitn(3, ':');
            Deed::Fire([(); 3].map(|()| parts.next().unwrap_or_default().to_owned()))
        };
        let deeds = [
            self.finish
                .filter(|&finishes| finishes)
                .map(|_| Deed::Finish),
            self.travel.map(Deed::Travel),
            self.r#use.map(Deed::Use),
            self.r#break.map(Deed::Break),
            self.jump.map(|aim| Deed::Jump(aim, self.after)),
            self.press
                .map(|key| Deed::Press(key, self.at, self.hold.unwrap_or(0.0))),
            self.choose.map(Deed::Choose),
            self.wield.map(Deed::Wield),
            self.wait.map(Deed::Wait),
            self.wait_until
                .map(|condition| Deed::WaitUntil(condition, self.within.unwrap_or(30.0))),
            self.expect.map(Deed::Expect),
            self.beat.map(Deed::Beat),
            self.put.map(Deed::Put),
            self.fire.map(fire),
        ];
        let [deed] = <[Deed; 1]>::try_from(Vec::from_iter(deeds.into_iter().flatten())).map_err(|_| "a step is exactly one of finish, travel, use, break, jump, press, choose, wield, wait, wait_until, expect, beat, put and fire")?;
        Ok(Step { body, deed, line })
    }
}
