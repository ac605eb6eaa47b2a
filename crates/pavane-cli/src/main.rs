//! The `pavane` command.

fn main() -> std::process::ExitCode {
    pavane_cli::run(std::env::args_os()).into()
}
