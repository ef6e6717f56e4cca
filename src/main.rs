fn main() -> std::process::ExitCode {
    hangtime::main()
}
