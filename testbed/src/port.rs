//! A loopback TCP port that no other test takes, in this process or another.

use std::fmt;
use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::ops::Range;

/// Below the ephemeral ranges of Linux and macOS, so that no outgoing connection takes the port
/// before its server binds it.
const CANDIDATES: Range<u16> = 20_000..32_000;

/// Keep it for as long as the server runs. It displays as its number.
pub struct Port {
    /// The UDP port of the same number serves as the lock: it is exclusive across processes,
    /// and the kernel releases it.
    claim: UdpSocket,
}

impl Port {
    pub fn reserve() -> Self {
        let claim = CANDIDATES.into_iter().find_map(|_| {
            let address = (Ipv4Addr::LOCALHOST, fastrand::u16(CANDIDATES));
            let claim = UdpSocket::bind(address).ok()?;
            TcpListener::bind(address).is_ok().then_some(claim)
        });
        Self { claim: claim.expect("no loopback port is free") }
    }

    pub fn number(&self) -> u16 {
        self.claim.local_addr().unwrap().port()
    }
}

impl fmt::Display for Port {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(formatter)
    }
}
