import PacerMembers
import PacerTime

/// Something that has already happened, which the app tells of perhaps late and perhaps twice.
enum Report {
  case usage(calls: Bool, amount: Int, id: String)
  case photos(amount: Int, id: String)
  case chat(coach: Int64)
  case call(coach: Int64, id: String)
  case workout(id: String)
  case meal(calories: Int, id: String)
  case seen

  var coach: Int64? {
    switch self {
    case .chat(let coach), .call(let coach, _): coach
    default: nil
    }
  }

  var id: String? {
    switch self {
    case .usage(_, _, let id), .photos(_, let id), .call(_, let id), .workout(let id),
      .meal(_, let id):
      id
    case .chat, .seen: nil
    }
  }

  var usage: (meter: String, amount: Int)? {
    switch self {
    case .usage(let calls, let amount, _): (calls ? "call" : "message", amount)
    case .photos(let amount, _): ("photos", amount)
    default: nil
    }
  }

  var calories: Int? { if case .meal(let calories, _) = self { calories } else { nil } }

  var words: (name: String, detail: String) {
    switch self {
    case .usage(let calls, let amount, let id):
      ("usage", "\(id) of \(amount) \(calls ? "calls" : "messages")")
    case .photos(let amount, let id): ("photos", "\(id) of \(amount)")
    case .chat(let coach): ("chat", "with \(coach)")
    case .call(let coach, let id): ("call", "\(id) with \(coach)")
    case .workout(let id): ("workout", id)
    case .meal(let calories, let id): ("meal", "\(id) of \(calories)")
    case .seen: ("seen", "")
    }
  }
}

extension Person {
  /// The thing happened at `time`. Deadlines up to `asOf` come before it: that is the present for
  /// a request, and `time` for a report that waited in an inbox.
  mutating func take(_ report: Report, at time: Instant, asOf: Instant, now: Instant) {
    catchUp(to: asOf, now: now)
    switch report {
    case .usage(let calls, let amount, let id):
      record(amount, calls: calls, key: id, at: time, asOf: asOf)
    case .photos(let amount, let id): recordPhotos(amount, key: id, at: time, asOf: asOf)
    case .chat(let coach): chat(with: coach, at: time)
    case .call(let coach, let id): completeCall(id, with: coach, at: time)
    case .workout(let id): log(Entry(habit: .workout, id: id, time: time), asOf: asOf)
    case .meal(let calories, let id):
      log(Entry(habit: .meal, id: id, time: time, calories: calories), asOf: asOf)
    case .seen: showLife(at: time)
    }
  }
}
