import PacerMembers
import PacerSystem

@testable import PacerFitness
@testable import PacerTime

extension Parser {
  /// Both ends of the calendar, and a quarter of an hour before Lord Howe's clocks go back.
  private static let starts: [Instant] = [
    .earliest, Instant(milliseconds: 1_806_763_500_000), .latest - .days(1),
  ]

  static let cron = Parser(
    "cron", samples: ["*/5 1-3 1,L JAN-DEC/2 MON#2", "30 2 29 2 5L", "0 0 * * *", "@every 90s"],
    words: ["*", "/", ",", "#", "L", "@", "SUN", "FEB", "@daily", "w", "ms", "?", " 0", "every "],
    check: requireSoundSchedule)

  static let calendar = Parser(
    "calendar",
    samples: ["Mon..Fri,Sun 2027/2-1,6~7/2 2..20/3:0/15:30 Asia/Riyadh", "*-*-1 2:30", "weekly"],
    words: ["*", "/", ",", "..", "~", ":", ".", "Sat", "2199", " UTC", "CRON_TZ=UTC ", "@"],
    check: requireSoundSchedule)

  @Sendable private static func requireSoundSchedule(_ text: String) throws {
    let schedule = try Schedule(parsing: text)
    try requireRoundTrip(schedule)
    try require("it has words", ["at ", "every "].contains(where: schedule.inWords.hasPrefix))
    let zone = try Zone(parsing: "Australia/Lord_Howe")
    for start in starts {
      guard let next = schedule.next(after: start, in: zone) else { continue }
      try require("the next time is after \(start)", next > start)
      try require(
        "\(next) is also next just before it",
        schedule.next(after: next - .milliseconds(1), in: zone) == next)
    }
  }

  static let duration = Parser(
    "duration", samples: ["1h30m", "2 weeks", "1.5d 500ms"], words: [".", "w", "d", "ms", "M"]
  ) { text in
    let span = try Span(parsing: text)
    try requireRoundTrip(span)
    try require("it fits the calendar", (Instant.earliest + span) - Instant.earliest == span)
    try require("it can be rounded", !span.rounded.hasPrefix("-"))
  }

  static let column = Parser(
    "column",
    samples: ["2027-02-01 09:30:00.250001", "9999-12-31", "1801387800.5", "-99999999999"],
    words: ["+", ":", ".", "Z", "T", "-23:59"]
  ) { text in
    let (time, zone) = try (StoredTime(parsing: text), Zone(parsing: "Australia/Lord_Howe"))
    let anchor = Recurrence.Anchor(time, plus: .zero, at: .midnight, in: zone)
    let start = min(time.instant(in: zone), .latest - .days(2))
    try require("the first midnight is not before it", anchor.instant >= start)
  }

  static let every = Parser(
    "every", samples: ["14d", "1mo", "2 years", "1h30m"], words: ["y", "mo", "w", "d", "s", "."]
  ) { text in
    let (step, zone) = try (Recurrence(parsing: text), Zone(parsing: "Australia/Lord_Howe"))
    let anchor = Recurrence.Anchor(.instant(.earliest + .days(30)), plus: .zero, at: nil, in: zone)
    for start in starts {
      let number = step.firstNumber(notBefore: start, from: anchor)
      try require(
        "no earlier repeat comes from \(start) on",
        number == 0 || step.time(number: number - 1, from: anchor) ?? .earliest < start)
    }
  }

  static let instant = Parser(
    "instant",
    samples: ["2027-02-01T09:30:00.250+02:00", "0001-01-01 00:00Z", "9999-12-31T23:59:59Z"],
    words: ["+", ":", ".", "Z", "T", "UTC", "-23:59"]
  ) { text in
    let instant = try Instant(parsing: text)
    try requireRoundTrip(instant)
    let utc: CivilTime = Zone.utc.civilTime(at: instant)
    try requireRoundTrip(utc.date)
    try requireRoundTrip(utc.time)
    try require("its second is kept", Zone.utc.instant(of: utc).seconds == instant.seconds)
  }

  static let date = Parser(
    "date",
    samples: [
      "2026-01-31T09:30:00Z", "31/01/2026 9:30 PM", "Jan 5, 2026", "٣١.١.٢٠٢٦", "1/2/26",
      "15 Şubat 2026 ÖS 9:30", "2 تشرين الثاني 2026 09:30 م GMT+3", "1771113600",
    ],
    words: ["/", ".", ":", ",", "AM", "Feb", "+02:00", "\u{200F}", "½"]
  ) { text in
    let written = try WrittenDate(parsing: text)
    let moment: LocalMoment = try written.moment(order: written.provenOrder ?? .dayFirst)
    switch moment {
    case .exact(let instant): try requireRoundTrip(instant)
    case .local(let time): try requireRoundTrip(time.date)
    }
    guard written.isAmbiguous else { return }
    try require("no order is guessed", unlessRefused { try written.moment(order: nil) } == nil)
  }

  static let tzif = Parser(
    name: "tzif", samples: zoneFiles,
    words: ["TZif", ",", "/", "M", "J", ".", ":", "<", ">", "167"]
  ) { input in
    let rules: ZoneRules = try TZifReader.rules(from: input)
    let anchor = MonthAnchor(day: 1, zone: Zone(name: "Mutated", rules: rules))
    for instant in starts {
      let period: OffsetPeriod = rules.period(at: instant.seconds)
      try require(
        "\(instant) is in its period",
        period.start <= instant.seconds && instant.seconds < period.end)
      try require("a month began by \(instant)", anchor.boundary(atOrBefore: instant) <= instant)
      try require("a month begins after \(instant)", anchor.boundary(after: instant) > instant)
    }
  }

  static let datedHours = Parser(
    "dated-hours",
    samples: [
      "2027-01-14 22:00-01:00", "2027-01-14..2027-01-20", "2027-01-14 9:00..2027-01-16 24:00",
    ],
    words: ["..", ":", "24:00", "00:00", " to ", "9999-12-31"]
  ) { text in
    let hours = try DatedHours(parsing: text)
    try requireRoundTrip(hours)
    _ = try hours.time(in: Zone(parsing: "Australia/Lord_Howe"), orLasting: .minutes(30))
  }

  static let hours = Parser(
    "hours",
    samples: ["mon-thu 09:00-12:00, sat 18:00-02:00", "Sunday 1:30 to 2:45:30; fri ٩:٠٠–١٠:٠٠"],
    words: [",", ";", ":", "sun", "24:00", "00:00", "off", " to "]
  ) { text in
    let hours = try WeeklyHours(parsing: text)
    try requireRoundTrip(hours)
    let zone = try Zone(parsing: "Australia/Lord_Howe")
    for start in starts {
      let slots: [Range<Instant>] = hours.slots(
        on: zone.date(at: start), in: zone, lasting: .minutes(10))
      try require(
        "slots do not overlap",
        zip(slots, slots.dropFirst()).allSatisfy { $0.upperBound <= $1.lowerBound })
    }
  }

  /// Real files, and the shortest one with the closing rules that reach furthest.
  @Sendable private static func zoneFiles() throws -> [[UInt8]] {
    func file(_ name: String) throws -> [UInt8] {
      try Files.read("\(ZoneDatabase.folder)/\(name)", limit: 1 << 20)
    }
    let rules: [String] = ["<-02>2<-01>,M3.5.0/-1,M10.5.0/167", "AAA-24:59BBB24,J365/160,0/-160"]
    let body: [UInt8] = try file("Etc/UTC").dropLast("UTC0\n".utf8.count)
    return try ["Asia/Riyadh", "Antarctica/Troll"].map(file) + rules.map { body + "\($0)\n".bytes }
  }
}
