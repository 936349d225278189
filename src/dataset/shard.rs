//! Sharing a dataset between machines that never talk to each other.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One of several shares of a dataset, written `K/N`. A file's share depends only on its relative path.
///
/// ```
/// use gridmatch::batch::Shard;
///
/// assert_eq!("2/4".parse(), Ok(Shard { index: 2, count: 4 }));
/// assert!("0/4".parse::<Shard>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shard {
    /// Which share, from 1.
    pub index: u32,
    /// How many shares there are.
    pub count: u32,
}

impl Shard {
    /// What keeps a shard's files apart from the others': such as `-2-of-4`, or nothing for a whole run.
    pub(crate) fn suffix(shard: Option<Self>) -> String {
        shard.map_or(String::new(), |Self { index, count }| format!("-{index}-of-{count}"))
    }

    pub(crate) fn has(self, relative: &Path) -> bool {
        let mut crc = flate2::Crc::new();
        for part in relative {
            crc.update(b"/");
            crc.update(part.as_encoded_bytes());
        }
        // CRC is linear, so like names would share low bits. The multiplication mixes them upwards.
        let mixed = u64::from(crc.sum()).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        (mixed * u64::from(self.count)) >> 32 == u64::from(self.index) - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match parsed {
            Some((index, count)) if (1..=count).contains(&index) && count <= 100_000 => Ok(Self { index, count }),
            _ => Err("a shard is K/N with K from 1 to N and N up to 100000, such as 2/4"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
