import PacerStore
import PacerSystem
import PacerTime

/// A job as its file describes it.
package struct JobDefinition: Sendable {
  package let name: JobName
  package let description: String
  package let isEnabled: Bool
  package var work: Work
  /// How long the job starts nothing after a gap, in case the clock is wrong.
  package var waitAfterGap: Span = .zero
  /// The rest applies only when the work is an action.
  package var timetable: Timetable?
  package var policy: RunPolicy = .init()
  var links: JobLinks = .init()

  /// Why it cannot run as things are, such as a mistake in its file. Its runs wait.
  package var fault: Failure?
  /// The file that had the last word on it.
  package var path: String = ""
  package var isBuiltIn: Bool = false

  /// Whether schedulers do its work.
  package var isRunnable: Bool { isEnabled && fault == nil }
  /// What its runs do, if it has runs.
  package var action: (any Action)? {
    get {
      switch work {
      case .action(let action): action
      case .rule(_, let task): task
      case .deadlines, .activity, .inbox: nil
      }
    }
    set { if let newValue { work = rule.map { .rule($0, task: newValue) } ?? .action(newValue) } }
  }
  package var rule: RowRule? { if case .rule(let rule, _) = work { rule } else { nil } }
  /// Whether it works through deadlines. A rule does, even if it has runs as well.
  package var isSweep: Bool { if case .action = work { false } else { true } }

  package var whenInWords: String {
    guard !isSweep else { return rule?.whenInWords ?? "at each deadline" }
    let all: String? = links.afterAll.map(\.rawValue).asEnglishList.nonEmpty
    let causes: [String] =
      [timetable?.inWords, all.map { "after all of \($0)" }].compactMap { $0 }
      + links.after.map { "after \($0)" }
    return causes.joined(separator: ", and ").nonEmpty ?? "on request"
  }
}

package enum Work: Sendable {
  /// Settles rows as they fall due, on the scheduler's thread.
  case deadlines(any DeadlineJob)
  /// Keeps deadlines of its own, and threads to work on them.
  case activity(@Sendable (SchedulerContext) throws -> any Activity)
  /// Applies the rows of these inboxes, and of the one for tasks.
  case inbox([any Inbox])
  /// Runs from start to end on a thread of its own.
  case action(any Action)
  /// Fires at a deadline on each row of a table, and may queue a run of `task` for it.
  case rule(RowRule, task: (any Action)?)
}

extension Work {
  /// Whether requests do the same work for their own subject, whatever becomes of the job.
  package var holdsAnyway: Bool {
    switch self {
    case .deadlines(let job): job.holdsAnyway
    case .inbox: true
    case .activity, .action, .rule: false
    }
  }
}

/// Work that is compiled in. Its job file has the same name.
package struct BuiltInJob: Sendable {
  package let name: JobName
  package let work: Work

  package init(_ name: JobName, _ work: Work) {
    self.name = name
    self.work = work
  }

  package init(_ job: any DeadlineJob) { self.init(job.name, .deadlines(job)) }
}
