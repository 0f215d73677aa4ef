import PacerDelivery

/// A message that the app queues itself.
enum CustomMessage {
  /// For one that brings its own subject and body.
  static let kind: MessageKind = MessageKind("custom")

  /// Names among its values: what preferences know it by, and whether it ignores quiet hours.
  static let topic: String = "topic"
  static let urgent: String = "urgent"
}
