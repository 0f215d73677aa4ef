import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

struct SimulateCommand: Command {
  private static let until: Option = .init("until", "TIME", help: "Where to stop")
  private static let span: Option = .init("for", "SPAN", help: "Or how far to go, such as 90d")
  private static let events: Option = .init("events", help: "Print the events as JSON lines")
  private static let outage: Option = .init("outage", "FROM..TO", help: "What if nothing ran then")
  private static let furthest: Span = .days(3660)

  let manual: Manual = .init(
    name: "simulate", summary: "See what the jobs will do, on a copy of the store",
    details: """
      The real engine goes from deadline to deadline. It sends nothing, starts no command and leaves
      the store as it is. With --outage, --config or --jobs it shows how that would differ from the
      settings and jobs that are found without them.
      """,
    options: [until, span, .member, events, outage],
    examples: [
      "pacer simulate --for 90d", "pacer simulate --until 2027-06-01 --member layla",
      "pacer simulate --for 60d --outage 2027-01-30..2027-02-03",
      "pacer simulate --for 90d --config proposed.conf",
    ])

  func run(_ call: Call) throws {
    let signals = try Signals()
    let outage: Outage? = try call.arguments.value(Self.outage)
    let (usual, proposed): (Configuration, Configuration?) = try configurations(call.arguments)
    let original = try Runtime(usual, store: usual.location.open())
    let member: MemberKey? = try call.member(in: original)
    let rehearsal = try Rehearsal(
      of: original, under: proposed, at: call.arguments.value(.now), counting: member, stop: signals
    )
    // A forecast without some of the files would mislead.
    try rehearsal.runtime.product.refuseBadFiles()
    let end: Instant = try end(
      call.arguments, from: rehearsal.runtime.store.read(\.now), with: outage)
    var simulation = Simulation(end: end, member: member, signals: signals)

    var today: Forecast?
    let isWhatIf: Bool = proposed != nil || outage != nil
    if !call.arguments.has(Self.events), isWhatIf {
      today = try simulation.run(
        Rehearsal(of: original, copying: rehearsal, counting: member, stop: signals))
    }
    simulation.outage = outage
    if call.arguments.has(Self.events) {
      simulation.onEvent = { try Output.line($0.json.text) }
      _ = try simulation.run(rehearsal)
      return
    }
    var timeline: [ToldEvent] = []
    if let member {
      let words = EventWords(
        of: original.fitness.features, in: try original.read { try $0.members.get(member).zone })
      simulation.onEvent = { event in
        timeline.append(
          ToldEvent(
            event: event, local: words.localTime(event.dueAt), text: words.sentence(for: event)))
      }
    }
    try show(
      simulation.run(rehearsal), against: today, timeline: member.map { _ in timeline }, to: call)
  }

  private func show(
    _ forecast: Forecast, against today: Forecast?, timeline: [ToldEvent]?, to call: Call
  )
    throws
  {
    let extras: JSON = [
      "timeline": timeline, "today": today?.json, "difference": today.map(forecast.difference),
    ]
    let story: String? = timeline.map(
      Table<ToldEvent>(["due": \.event.dueAt, "local": \.local, "text": \.text]).render)
    try call.show(
      forecast.json.merging(extras),
      orText: [forecast.text(against: today), story?.nonEmpty].compactMap { $0 }
        .joined(separator: "\n\n"))
  }

  /// Today's settings, and those to compare with them. A file that names a store of its own is
  /// simply that store's settings.
  private func configurations(_ arguments: Arguments) throws -> (Configuration, Configuration?) {
    let given = try Configuration(arguments)
    guard arguments.has(.config) || arguments.has(.jobs) else { return (given, nil) }
    var plain: Arguments = arguments
    for option in [Option.config, .jobs] { plain.values[option.name] = nil }
    let usual = try Configuration(plain)
    let path: String = given.location.path
    let isOtherStore: Bool = Files.exists(path) && !Files.areSame(path, usual.location.path)
    return isOtherStore ? (given, nil) : (usual, given)
  }

  private func end(_ arguments: Arguments, from now: Instant, with outage: Outage?) throws
    -> Instant
  {
    guard arguments.has(Self.until) != arguments.has(Self.span) else {
      throw Failure.input("how far to simulate is unclear", remedy: "Give either --until or --for.")
    }
    let end: Instant =
      try arguments.value(Self.until) ?? now + (arguments.required(Self.span) as Span)
    guard (now...now + Self.furthest).contains(end) else {
      throw Failure.input(
        "\(end) is not within ten years after the store's time, \(now)",
        remedy: "Choose such a time.")
    }
    if let outage, outage.end < now || outage.end > end {
      throw Failure.input(
        "the outage must end between \(now) and \(end)", remedy: "Move it, or simulate for longer.")
    }
    return end
  }
}

private struct ToldEvent: Record {
  @Inline var event: Event
  let local: String
  let text: String
}
