//! The `gridmatch` program.

fn main() -> std::process::ExitCode {
    gridmatch::run_program(std::env::args_os().collect()).into()
}
