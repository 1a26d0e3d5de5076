//! What a body might try next, the likeliest first.

use super::Trial;
use crate::goal::Goal;
use crate::nav::{Field, Hop, Medium, Nav, NodeId, Plan, Way};
use crate::pilot::{Manoeuvre, Takeoff, Via};
use glam::{DVec3, dvec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// How many steps make one run.
const STRIDE: usize = 8;
const GUESSES: usize = 40;
const RUN_UP: f64 = 112.0;

pub(crate) type Action = Vec<Part>;

#[derive(Clone)]
pub(crate) enum Part {
    Do(Manoeuvre),
    /// Stands until a body could be at this place.
    Await(DVec3),
}

/// The last is the first to try.
pub(super) fn list(
    nav: &Nav,
    field: &Field,
    from: NodeId,
    trial: &Trial,
    goal: &Goal,
    round: u32,
) -> Vec<Action> {
    let (path, body): (Vec<Hop>, _) = (field.path(nav, from).take(40).collect(), trial.walker());
    let is_a_step = |hop: &&Hop| hop.way.is_none_or(|(_, way)| way == Way::Swim);
    let steps: Vec<Hop> = path
        .iter()
        .take_while(is_a_step)
        .take(STRIDE)
        .copied()
        .collect();
    let at = |hop: &Hop| nav.node(hop.to).at;
    let run = |hops: &[Hop], is_careful| {
        Part::Do(Manoeuvre::run(
            hops.iter().map(at),
            hops.iter().any(|hop| nav.node(hop.to).is_low),
            is_careful,
        ))
    };
    let go =
        |point: DVec3, crouches| Part::Do(Manoeuvre::run([point; 2].into_iter(), crouches, false));
    let leap = |aim, takeoff, crouches| Part::Do(Manoeuvre::leap(aim, takeoff, crouches));
    // A floor that is an entity may not wait.
    let is_in_a_hurry = body.ground.is_some_and(|ground| ground.entity.is_some());
    let (mut actions, mut guesses) = (Vec::<Action>::new(), None);

    // Swept along by a push, it has only a few choices, and must soon go back on a bad one.
    if let Some(flow) = body
        .base_velocity
        .truncate()
        .try_normalize()
        .filter(|_| body.base_velocity.truncate().length() > 2.0 * nav.profile.run_speed)
    {
        let ways = [
            flow,
            flow.perp(),
            -flow.perp(),
            flow.perp() - flow,
            -flow.perp() - flow,
        ];
        let press =
            |way, crouches| vec![Part::Do(Manoeuvre::Press(way, crouches, trial.ticks(0.2)))];
        let hop = path
            .get(12)
            .or(path.last())
            .map(|hop| vec![leap(at(hop), Takeoff::After(0), true)]);
        // Long enough to change lanes, or to finish crouching.
        let hold =
            |way, crouches| vec![Part::Do(Manoeuvre::Press(way, crouches, trial.ticks(0.6)))];
        let across = [flow.perp(), -flow.perp()];
        return (across.into_iter().map(|way| hold(way, false)))
            .chain(ways[..3].iter().map(|&way| hold(way, true)))
            .chain(hop)
            .chain([press(flow, true)])
            .chain(ways.into_iter().rev().map(|way| press(way, false)))
            .chain([vec![run(&steps, false)]])
            .collect();
    }

    // Something ahead is not there yet, or not gone yet.
    let is_waited_for = |hop: &Hop| {
        nav.node(hop.to).gate.is_some()
            && !trial.is_ready(at(hop), nav.node(hop.to).medium == Medium::Ground)
    };
    if let Some(unready) = path.iter().take(steps.len() + 1).position(is_waited_for) {
        let deeper = path[unready..]
            .iter()
            .take(3)
            .take_while(|hop| nav.node(hop.to).gate == nav.node(path[unready].to).gate)
            .last();
        actions.extend(deeper.map(|hop| vec![Part::Await(at(hop))]));
        actions.push(vec![
            run(&steps[..unready.saturating_sub(3).min(steps.len())], true),
            Part::Await(at(&path[unready])),
        ]);
    }

    match path
        .get(steps.len())
        .filter(|_| steps.len() < STRIDE)
        .and_then(|hop| Some((hop, hop.way?.1)))
    {
        Some((
            hop,
            Way::Leap(Plan {
                aim,
                via,
                jumps,
                crouches,
                pace,
            }),
        )) => {
            let leap = |aim, takeoff, crouches| {
                Part::Do(Manoeuvre::bent_leap(aim, via, takeoff, crouches))
            };
            let from_rest = vec![
                run(&steps, true),
                Part::Do(Manoeuvre::Settle(nav.node(hop.from).at)),
                leap(
                    aim,
                    if jumps {
                        Takeoff::After(0)
                    } else {
                        Takeoff::Never
                    },
                    crouches,
                ),
            ];
            actions.extend((pace == 0.0).then(|| from_rest.clone()));
            // The edge of the landing is the least that will do. Farther in is safer, and the far side suits a next hop.
            let beyond: Vec<DVec3> = path[steps.len() + 1..]
                .iter()
                .take_while(is_a_step)
                .take(6)
                .map(at)
                .collect();
            let is_aimed = at(hop).distance(aim) < 48.0;
            let mut aims: Vec<DVec3> =
                [beyond.get(1).or(beyond.first()), Some(&aim), beyond.last()]
                    .into_iter()
                    .flatten()
                    .copied()
                    .filter(|&other| is_aimed || other == aim)
                    .collect();
            aims.dedup();
            let (mark, approach) = (
                nav.node(hop.from).at,
                run(&steps[..steps.len().saturating_sub(3)], false),
            );

            let hops =
                |aim| [0, 2, 5, 9].map(|ticks| vec![leap(aim, Takeoff::After(ticks), crouches)]);

            actions.extend(
                aims.iter()
                    .filter(|_| is_in_a_hurry)
                    .flat_map(|&aim| hops(aim)),
            );
            // Carrying straight on for a moment keeps its speed round a corner.
            let carry_on = |seconds: f64| {
                Some(Via::Round(
                    (body.origin + body.velocity * seconds).truncate(),
                    seconds,
                ))
            };
            let curves = [0.1, 0.2, 0.3].map(|seconds| {
                vec![Part::Do(Manoeuvre::bent_leap(
                    aim,
                    carry_on(seconds),
                    Takeoff::After(0),
                    crouches,
                ))]
            });
            actions.extend(curves.into_iter().filter(|_| is_in_a_hurry));
            for (round, &aim) in aims.iter().enumerate() {
                let takeoffs = [Takeoff::InRange, Takeoff::AtEdge, Takeoff::Passing(mark)];
                let first = (!jumps).then_some((Takeoff::Never, crouches));
                let others = takeoffs
                    .into_iter()
                    .map(|takeoff| (takeoff, crouches))
                    .chain(
                        takeoffs
                            .into_iter()
                            .take(2)
                            .map(|takeoff| (takeoff, !crouches)),
                    );
                actions.extend(first.into_iter().chain(others).map(|(takeoff, crouches)| {
                    vec![approach.clone(), leap(aim, takeoff, crouches)]
                }));
                if round < 2 {
                    let behind = |distance: f64| {
                        mark - (aim - mark).with_z(0.0).normalize_or_zero() * distance
                    };
                    actions.extend([RUN_UP, RUN_UP / 3.0].map(|distance| {
                        vec![
                            run(&steps, true),
                            go(behind(distance), false),
                            leap(aim, Takeoff::AtEdge, true),
                        ]
                    }));
                }
                actions.extend((round == 0 && pace != 0.0).then(|| from_rest.clone()));
            }
            guesses = Some((mark, aims.clone(), via, jumps));
            actions.extend(
                aims.iter()
                    .filter(|_| !is_in_a_hurry)
                    .flat_map(|&aim| hops(aim).into_iter().take(1)),
            );
        }
        Some((_, Way::Climb(climb))) => actions
            .extend([false, true].map(|is_careful| {
                vec![run(&steps, is_careful), Part::Do(Manoeuvre::Climb(climb))]
            })),
        Some((_, Way::Ride)) => {
            let ride = path[steps.len()..]
                .iter()
                .take_while(|hop| hop.way.is_some_and(|(_, way)| way == Way::Ride));
            actions.extend(
                ride.last()
                    .map(|hop| vec![run(&steps, true), Part::Await(at(hop))]),
            );
        }
        Some((hop, _)) => actions.push(vec![
            run(&steps, false),
            go(nav.node(hop.from).at, false),
            Part::Do(Manoeuvre::Wait(2)),
        ]),
        None if path.len() > steps.len() => actions.push(vec![run(&steps, false)]),
        // The last place may only be next to the goal.
        None => actions.extend(goal.bounds().iter().take(4).map(|bounds| {
            let last = steps.last().map_or(body.origin, at);
            vec![
                run(&steps, false),
                go(
                    last.move_towards(bounds.centre().with_z(last.z), 32.0),
                    false,
                ),
            ]
        })),
    }

    let planned = actions.len();
    actions.push(vec![run(&steps, true)]);
    let ahead = |count: usize| {
        path.get(count)
            .or(path.last())
            .map(at)
            .filter(|aim| aim.distance(body.origin) < 400.0)
    };
    actions.extend([9, 13, 5].into_iter().filter_map(ahead).flat_map(|aim| {
        [false, true].map(|crouches| vec![leap(aim, Takeoff::After(0), crouches)])
    }));
    actions.extend(
        [0.15, 0.5, 1.5].map(|seconds| vec![Part::Do(Manoeuvre::Wait(trial.ticks(seconds)))]),
    );
    actions.push(vec![Part::Do(Manoeuvre::run(
        steps.iter().map(at),
        true,
        false,
    ))]);
    let sides = [
        (1, 0),
        (0, 1),
        (-1, 0),
        (0, -1),
        (1, 1),
        (-1, 1),
        (-1, -1),
        (1, -1),
    ];
    let press = |(x, y): (i32, i32), crouches| {
        vec![Part::Do(Manoeuvre::Press(
            dvec2(x.into(), y.into()),
            crouches,
            trial.ticks(0.25),
        ))]
    };
    actions.extend(sides.map(|side| press(side, false)));
    actions.extend(sides.into_iter().take(4).map(|side| press(side, true)));
    if let Some((mark, aims, via, jumps)) = guesses {
        // Seeded by the tick and the round, so that each state guesses afresh and every run alike.
        let mut random = Pcg32::seed_from_u64(trial.world.now().0 ^ u64::from(round) << 32);
        let guess = |(number, &aim): (usize, &DVec3)| {
            let [settle, leap] = scatter(&mut random, mark, aim, via, jumps);
            if is_in_a_hurry && number % 4 != 0 {
                vec![leap]
            } else {
                vec![run(&steps, true), settle, leap]
            }
        };
        let at = if is_in_a_hurry {
            planned
        } else {
            actions.len() - sides.len()
        };
        actions.splice(
            at..at,
            aims.iter().cycle().take(GUESSES).enumerate().map(guess),
        );
    }
    actions.reverse();
    actions
}

/// A leap with every choice in it varied: where it starts, when it jumps, how it bends and where it aims.
fn scatter(
    random: &mut Pcg32,
    mark: DVec3,
    aim: DVec3,
    via: Option<Via>,
    jumps: bool,
) -> [Part; 2] {
    let mut within = |low: f64, high: f64| {
        low + (high - low) * f64::from(random.next_u32()) / f64::from(u32::MAX)
    };
    let onward = (aim - mark).with_z(0.0).normalize_or(DVec3::X);
    let across = DVec3::Z.cross(onward);
    let start = mark - onward * within(0.0, 1.0).powi(2) * RUN_UP + across * within(-14.0, 14.0);
    let aim = aim + onward * within(-8.0, 24.0) + across * within(-12.0, 12.0);
    let takeoff = match within(0.0, 4.0) as u32 {
        0 if !jumps => Takeoff::Never,
        0 => Takeoff::AtEdge,
        1 => Takeoff::After(within(0.0, 8.0) as u32),
        _ => Takeoff::Passing(mark + onward * within(-24.0, 12.0)),
    };
    let bend = Via::Round(
        (mark.lerp(aim, within(0.2, 1.0)) + across * within(-1.0, 1.0).powi(3) * 64.0).truncate(),
        within(0.1, 0.45),
    );
    let via = match (via, within(0.0, 3.0) as u32) {
        (Some(Via::Lift(_)), _) | (_, 0) => via,
        (_, 1) => Some(bend),
        _ => None,
    };
    [
        Manoeuvre::Settle(start),
        Manoeuvre::bent_leap(aim, via, takeoff, within(0.0, 1.0) < 0.6),
    ]
    .map(Part::Do)
}
