fn main() -> std::process::ExitCode {
    kube_gc::main()
}
