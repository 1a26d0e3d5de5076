//! End-to-end suites, in one binary so that they link once.
//!
//! Those that need other people's maps or outside programs are ignored; `.ci/run` runs them.

mod archives;
mod base_game;
mod behaviour;
mod bodies;
mod browser;
mod faults;
mod fleet;
mod fuzz;
mod games;
mod geometry;
mod godot;
mod inputs;
mod install;
mod isolation;
mod kinds;
mod light;
mod limits;
mod manual;
mod physics;
mod pictures;
mod play;
mod plugins;
mod reader;
mod real_games;
mod real_maps;
mod real_plays;
mod real_runs;
mod replication;
mod report;
mod rules;
mod run;
mod runtime;
mod samples;
mod schemas;
mod sdk;
mod serve;
mod stand_ins;
mod store;
mod surfaces;
