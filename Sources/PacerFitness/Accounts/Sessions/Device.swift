import PacerSystem

/// Where a sign-in comes from.
package struct Device: Sendable {
  /// What the app calls it, for the member to recognise it by.
  let name: String?
  let client: String?
  /// Whether it gets a refresh token.
  let isRemembered: Bool

  private static let longestName: Int = 200

  package init(name: String? = nil, client: String? = nil, isRemembered: Bool = false) throws {
    guard name?.unicodeScalars.count ?? 0 <= Self.longestName else {
      throw Failure.input(
        "device: the name is too long", remedy: "Use at most \(Self.longestName) characters.")
    }
    self.name = name?.trimmed.printable
    self.client = client
    self.isRemembered = isRemembered
  }
}
