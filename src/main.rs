//! The `hitdice` command.

fn main() -> std::process::ExitCode {
    hitdice::command_line()
}
