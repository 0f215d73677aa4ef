/// Succeeds without doing anything, and says what the real action would have done.
struct StandIn: Action {
  let would: String

  func perform(_ attempt: Attempt) -> Outcome { .success("would \(would)") }
}
