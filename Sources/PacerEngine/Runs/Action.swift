import PacerStore
import PacerSystem

/// Compiles a script that may use these parameters, and throws what SQLite would.
package typealias ScriptCheck = (Script, _ parameters: [String]) throws -> Void

/// Work that runs from start to end on its own thread, so it may be slow.
package protocol Action: Sendable {
  /// Throwing fails the attempt, unless the error may pass: so throw such an error only while
  /// nothing is done that would be done twice. It should return soon after `attempt.stop` is set.
  func perform(_ attempt: Attempt) throws -> Outcome
  /// Whether it may reach outside the store as soon as it is started, in a way that must not be
  /// repeated without `Retries=`.
  var hasEffectsAtOnce: Bool { get }
  /// The action to run in its place on a copy of the store. Return `self` only if the action has no
  /// effect outside the store.
  var rehearsal: any Action { get }
  /// What would make it fail, as far as that can be seen without running it.
  func warnings(checkingSQLWith check: ScriptCheck) -> [Failure]
}

extension Action {
  package var hasEffectsAtOnce: Bool { false }
  package var rehearsal: any Action { StandIn(would: "work on files outside the store") }
  package func warnings(checkingSQLWith check: ScriptCheck) -> [Failure] { [] }

  func outcome(of attempt: Attempt) -> Outcome {
    do {
      return try perform(attempt)
    } catch  where error.mayPass {
      return .interrupted(by: .machine, "\(error)")
    } catch {
      return attempt.outcomeOfStop ?? .failure("\(error)")
    }
  }
}

/// How an attempt ended.
package struct Outcome: Sendable {
  package enum Ending: Sendable, Equatable {
    case succeeded, failed
    /// Not the job's doing. The run goes back in the queue, and uses no retry.
    case interrupted(Interruption)

    var tally: Tally {
      switch self {
      case .succeeded: .succeeded
      case .failed: .failed
      case .interrupted: .interrupted
      }
    }
  }

  package enum Interruption: Sendable {
    /// A held lock, a full disk, no descriptors.
    case machine
    case shutdown
    /// Of the process that held the run.
    case death
  }

  package let ending: Ending
  package let result: String
  package var items: Int?
  package var exitStatus: Int?
  package var output: String = ""
  /// Whether whoever started the run has called it off, which is no trouble of the job's.
  var isWithdrawn: Bool = false

  package static func success(_ result: String, items: Int? = nil) -> Outcome {
    Outcome(ending: .succeeded, result: result, items: items)
  }

  package static func failure(_ result: String) -> Outcome {
    Outcome(ending: .failed, result: result)
  }

  static func interrupted(by cause: Interruption, _ result: String) -> Outcome {
    Outcome(ending: .interrupted(cause), result: result)
  }
}
