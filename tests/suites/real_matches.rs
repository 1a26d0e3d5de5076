//! Matches between bots on real maps.

use crate::matches::list;
use crate::real_courses::convert;
use dotbsp_tests::{Sandbox, checkout};
use serde_json::Value;
use std::collections::BTreeMap;

/// The real maps of each game of two sides, with their folders under `maps`.
const CONTESTS: [(&str, [&str; 2], &[&str]); 4] = [
    (
        "zombie-zone",
        ["humans", "zombies"],
        &[
            "real/zm_lila_panic_371",
            "real/zm_resident_evil_fixed",
            "real/Zm_boatescape6_remix",
            "real/zfv_research_a0",
            "more/zm_cbglc_b3",
        ],
    ),
    (
        "murder-mystery",
        ["innocents", "traitors"],
        &[
            "real/ttt_cluedo_b5",
            "real/ttt_indianisland_a2",
            "real/ttt_lightsout_v3_b2",
            "real/ttt_warehouse_v2_b2",
            "real/ttt_whitehouse_b2",
        ],
    ),
    (
        "prop-hunt",
        ["hunters", "props"],
        &[
            "real/ph_office",
            "real/ph_headquarters_b3",
            "real/ph_hotel_hall_day",
        ],
    ),
    (
        "hide-n-seek",
        ["hiders", "seekers"],
        &["real/hns_3run", "real/hns_legends", "real/hns_wowzOr_fixed"],
    ),
];
