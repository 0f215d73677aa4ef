import PacerStore
import PacerSystem
import PacerTime

/// A run of firings, each of which left the next one due at once. One that goes on is a loop.
struct Chain: Equatable, StoredAsText {
  private var length: Int = 0
  /// The latest last.
  private(set) var rules: [JobName] = []

  /// What a step adds to its length.
  enum Link: Int {
    /// A row that moves on through the past will reach the present by itself.
    case catchingUp = 1
    case sameRow = 10
    /// A loop through new rows may multiply them at each step.
    case newRow = 100
  }

  var isEndless: Bool { length > 1000 }

  /// Coming round to a rule again drops those before it, which only led into the loop.
  func through(_ job: JobName) -> Chain {
    let start: Int = rules.firstIndex(of: job).map { $0 + 1 } ?? 0
    return Chain(length: length, rules: rules[start...] + [job])
  }

  func adding(_ link: Link) -> Chain { Chain(length: length + link.rawValue, rules: rules) }

  /// Why it is stopped on coming to `job`.
  func complaint(at job: JobName) -> String {
    let names: [String] = through(job).rules.map(\.rawValue).sorted()
    return names.count == 1
      ? "stopped in a loop: \(job) keeps re-arming itself in the past"
      : "stopped in a loop: \(names.asEnglishList) trigger each other without end"
  }

  var description: String { "\(length) " + rules.map(\.rawValue).joined(separator: " ") }
}

extension Chain {
  init(parsing text: String) {
    let words: [Substring] = text.utf8.split(separator: UInt8(ascii: " ")).map(Substring.init)
    length = words.first.flatMap { Int16($0) }.map(Int.init) ?? 0
    rules = words.dropFirst().map { JobName(rawValue: String($0)) }
  }
}

extension Meta<Chain> {
  /// Set only inside a commit in which a rule fires, for the triggers to copy.
  static var ruleChain: Meta { Meta("rule_chain") }
}
