/// Text that stays out of logs and error messages, however it is printed.
package struct Secret: Sendable {
  package let revealed: String
  /// Whether it only stands in for a credential that this process has not been given.
  package private(set) var isWithheld: Bool = false

  static let mark: String = "[redacted]"

  package init(_ revealed: String) { self.revealed = revealed }

  /// It has the form of a signing secret, which will do for a password or a token too.
  static var withheld: Secret {
    var standIn: Secret = WebhookSecret(key: Random.bytes(32)).written
    standIn.isWithheld = true
    return standIn
  }
}

extension Secret: CustomStringConvertible, CustomDebugStringConvertible, CustomReflectable {
  package var description: String { Self.mark }
  package var debugDescription: String { description }
  package var customMirror: Mirror { Mirror(self, children: [:]) }
}

extension String {
  /// Any stretch of this many bytes from a longer secret is redacted, even without the rest.
  private static let tellingLength: Int = 12

  /// Without the secrets, even where an answer has cut one short, or escaped or wrapped it.
  package func redacting(_ secrets: [Secret]) -> String {
    let text: [UInt8] = bytes
    var isSecret: [Bool] = Array(repeating: false, count: text.count)
    for secret in secrets.map(\.revealed.bytes) where !secret.isEmpty {
      let length: Int = Swift.min(secret.count, Self.tellingLength)
      guard text.count >= length else { continue }
      let stretches = Set<ArraySlice<UInt8>>(
        (0...secret.count - length).map { secret[$0..<$0 + length] })
      for start in 0...text.count - length where stretches.contains(text[start..<start + length]) {
        isSecret.replaceSubrange(start..<start + length, with: repeatElement(true, count: length))
      }
    }
    var result: [UInt8] = []
    for (index, byte) in text.enumerated() {
      if !isSecret[index] {
        result.append(byte)
      } else if index == 0 || !isSecret[index - 1] {
        result += Secret.mark.utf8
      }
    }
    return String(utf8: result)
  }
}
