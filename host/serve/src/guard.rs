//! Keeps other sites out: one whose name has been pointed at this machine fails on
//! `Host`, and one that calls from its own page fails on `Origin`.

use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};
use std::net::IpAddr;

pub(crate) struct Guard {
    is_loopback: bool,
    names: Vec<String>,
}

impl Guard {
    pub fn new(address: IpAddr, mut names: Vec<String>) -> Self {
        names.push("localhost".into());
        Self {
            is_loopback: address.is_loopback(),
            names,
        }
    }

    /// The port is not looked at, so that a tunnel works. A program that is no browser sends no `Origin`.
    pub fn admit(&self, headers: &HeaderMap) -> Result<(), &'static str> {
        let host = headers
            .get(header::HOST)
            .and_then(|host| Authority::try_from(host.as_bytes()).ok())
            .filter(|host| self.answers_to(host.host()))
            .ok_or("this server does not answer to that Host; see --allow-host")?;
        let is_own = |origin: &[u8]| {
            ["http", "https"]
                .iter()
                .any(|scheme| origin.eq_ignore_ascii_case(format!("{scheme}://{host}").as_bytes()))
        };
        let mut origins = headers.get_all(header::ORIGIN).iter();
        if !origins.all(|origin| is_own(origin.as_bytes())) {
            return Err("this server answers only its own page, not that Origin");
        }
        Ok(())
    }

    fn answers_to(&self, host: &str) -> bool {
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| address.is_loopback() || !self.is_loopback)
            || self
                .names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(host))
    }
}
