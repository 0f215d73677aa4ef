import PacerDelivery
import PacerSystem

/// A kind of message to members, and how to tell at send time that it is still true. `Values` fill
/// the placeholders of its text.
package struct Notice<Values: JSONCodable>: AnyNotice {
  package let kind: MessageKind
  package let isTimely: Bool
  package let isEssential: Bool
  private let check: (@Sendable (Values, SettledMember, Scope) throws -> Bool)?

  package init(
    _ kind: MessageKind, isTimely: Bool = false, isEssential: Bool = false,
    isStillTrue check: (@Sendable (Values, SettledMember, Scope) throws -> Bool)? = nil
  ) {
    self.kind = kind
    self.isTimely = isTimely
    self.isEssential = isEssential || kind.isSecurity
    self.check = check
  }

  package func isStillTrue(_ values: JSON, for member: SettledMember, in scope: Scope) throws
    -> Bool
  {
    try check?(Values(json: values), member, scope) ?? true
  }
}

package protocol AnyNotice: Sendable {
  var kind: MessageKind { get }
  /// Whether it goes out even in quiet hours, as a reminder or news of a booked call does.
  var isTimely: Bool { get }
  /// Whether it ignores preferences as well as quiet hours. All security messages do. So do
  /// invitations, which lack the priority of security messages.
  var isEssential: Bool { get }

  func isStillTrue(_ values: JSON, for member: SettledMember, in scope: Scope) throws -> Bool
}
