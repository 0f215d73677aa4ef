struct ManualCommand: Command {
  let manual: Manual = .init(
    name: "manual",
    summary: "Print the man page",
    examples: ["pacer manual | man -l -"])

  func run(_ call: Call) throws { try Output.line(ManPage.text) }
}
