import PacerSystem

/// The answer to one question about an installation's health.
struct Finding: Record {
  enum Level: String, Choice {
    case ok, warn, fail

    static let noun: String = "level"
  }

  let check: String
  let level: Level
  let detail: String
  let remedy: String?

  static func ok(_ check: String, _ detail: String) -> Finding {
    Finding(check: check, level: .ok, detail: detail, remedy: nil)
  }

  static func warn(_ check: String, _ detail: String, remedy: String) -> Finding {
    Finding(check: check, level: .warn, detail: detail, remedy: remedy)
  }

  static func fail(_ check: String, _ detail: String, remedy: String) -> Finding {
    Finding(check: check, level: .fail, detail: detail, remedy: remedy)
  }

  var sentence: String {
    let stop: String = detail.hasSuffix(".") || detail.hasSuffix("?") ? "" : "."
    return remedy.map { "\(detail)\(stop) \($0)" } ?? detail
  }

}

extension Finding {
  init(_ check: String, failing error: any Error) {
    let failure: Failure? = error as? Failure
    let remedy: String = failure?.remedy ?? "Mend that, then run 'pacer doctor' again."
    self = .fail(check, failure?.cause ?? "\(error)", remedy: remedy)
  }
}
