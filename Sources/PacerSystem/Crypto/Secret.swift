/// Text that stays out of logs and error messages, however it is printed.
package struct Secret: Sendable {
  package let revealed: String

  package init(_ revealed: String) { self.revealed = revealed }
}

extension Secret: CustomStringConvertible, CustomDebugStringConvertible, CustomReflectable {
  package var description: String { "[redacted]" }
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
        result += "[redacted]".utf8
      }
    }
    return String(utf8: result)
  }
}
