/// Lets a feature react to one that is earlier in the feature list, which may not call it directly.
/// Hooks run in the caller's transaction, in the order of the features.
package struct Hook: Sendable {
  fileprivate let occasion: ObjectIdentifier
  fileprivate let handler: any AnyObject & Sendable

  package static func on<Change>(
    _ type: Change.Type, _ act: @escaping @Sendable (Change, Scope) throws -> Void
  ) -> Hook {
    answering(type) {
      try act($0, $1)
      return false
    }
  }

  /// The answer to a question is yes if any feature says so.
  package static func answering<Question>(
    _ type: Question.Type, _ answer: @escaping @Sendable (Question, Scope) throws -> Bool
  ) -> Hook {
    Hook(occasion: ObjectIdentifier(type), handler: Handler(answer))
  }
}

private final class Handler<Occasion>: Sendable {
  let call: @Sendable (Occasion, Scope) throws -> Bool

  init(_ call: @escaping @Sendable (Occasion, Scope) throws -> Bool) { self.call = call }
}

struct HookTable: Sendable {
  fileprivate let byOccasion: [ObjectIdentifier: [Hook]]

  init(_ hooks: [Hook]) { byOccasion = Dictionary(grouping: hooks, by: \.occasion) }
}

extension Scope {
  package func runHooks(on change: some Any) throws { _ = try askHooks(change) }

  package func askHooks<Question>(_ question: Question) throws -> Bool {
    try app.features.hooks.value.byOccasion[ObjectIdentifier(Question.self), default: []].contains {
      try ($0.handler as? Handler<Question>)?.call(question, self) == true
    }
  }
}
