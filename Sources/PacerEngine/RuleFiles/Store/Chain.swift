import PacerStore
import PacerSystem
import PacerTime

/// A run of firings, each of which left the next one due at once. One that goes on is a loop.
struct Chain: Equatable, StoredAsText {
  private var length: Int = 0
  /// The latest last.
  private(set) var rules: [JobName] = []

  private static let longest: Int = 100
  /// A loop through new rows may multiply them at each step, so it is stopped sooner.
  private static let costOfNewRow: Int = 10

  var isEndless: Bool { length > Self.longest }

  func through(_ job: JobName) -> Chain {
    Chain(length: length, rules: rules.filter { $0 != job } + [job])
  }

  func reaching(newRow isNew: Bool) -> Chain {
    Chain(length: length + (isNew ? Self.costOfNewRow : 1), rules: rules)
  }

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
