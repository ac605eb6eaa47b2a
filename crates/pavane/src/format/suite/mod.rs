//! Test suites: each test is an option, and each line or branch that a test reaches is an item.

mod contexts;
#[cfg(feature = "files")]
mod database;
mod hits;
mod lcov;
mod report;

#[cfg(feature = "junit")]
pub(super) use contexts::without_group;
#[cfg(feature = "files")]
pub(super) use database::{Database, is_database, is_database_file};
pub(super) use lcov::{is_lcov, parse as parse_lcov};
pub(super) use report::{is_report, parse as parse_report};
