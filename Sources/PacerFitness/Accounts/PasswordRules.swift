import PacerSystem

/// What a new password must be, and how passwords are hashed. Hashing takes long by design, so none
/// of this belongs inside a transaction.
package struct PasswordRules: Sendable {
  private let shortest: Int
  private let longest: Int
  private let needsMixedCase: Bool
  private let needsDigit: Bool
  private let cost: Int

  init(_ section: SettingsSection) throws {
    shortest = try section.value("ShortestPassword", default: 8, in: 8...64)
    longest = try section.value("LongestPassword", default: 256, in: 64...4096)
    needsMixedCase = try section.value("PasswordNeedsMixedCase", default: false)
    needsDigit = try section.value("PasswordNeedsDigit", default: false)
    cost = try section.value("PasswordCost", default: 12, in: PasswordHash.costs)
  }

  package var summary: JSON {
    ["shortest": shortest, "longest": longest, "mixed_case": needsMixedCase, "digit": needsDigit]
  }

  /// Hashes a new password, or refuses one that breaks the rules.
  package func hash(_ password: Secret) throws -> PasswordHash {
    if let lack = lack(in: password.revealed.composed) {
      throw Refusal(
        .invalid, "password_unacceptable", "a password needs \(lack)", details: summary)
    }
    return try PasswordHash(hashing: password, cost: cost)
  }

  func hash(_ password: Secret, confirmedBy confirmation: Secret) throws -> PasswordHash {
    guard password.revealed.composed.bytes == confirmation.revealed.composed.bytes else {
      throw Refusal(.invalid, "passwords_differ", "the two passwords are not the same")
    }
    return try hash(password)
  }

  /// One that meets the rules, without characters that are easily mistaken for each other.
  func random() -> Secret {
    let alphabet: String = "abcdefghjkmnpqrstuvwxyzABCDEFGHJKMNPQRSTUVWXYZ23456789"
    while true {
      let text: String = String(
        (0..<max(shortest, 14)).compactMap { _ in alphabet.randomElement() })
      if lack(in: text) == nil { return Secret(text) }
    }
  }

  /// Returns the form of the password that the hash was made from, if either is: composed, or as it
  /// was typed. A refusal takes as long with any hash, or none, as with the `costliest` one.
  func match(_ password: Secret, against hash: PasswordHash?, costliest: Int) throws -> Secret? {
    let composed: Secret = Secret(password.revealed.composed)
    let forms: [Secret] =
      composed.revealed.bytes == password.revealed.bytes ? [composed] : [composed, password]
    if let form = try forms.first(where: { try hash?.matches($0) == true }) { return form }
    for form in forms {
      for cost in padding(after: hash, costliest: costliest) {
        _ = try PasswordHash(hashing: form, cost: cost)
      }
    }
    return nil
  }

  /// Each cost doubles the work, so the costs from a hash's own upwards add up to what is missing.
  func padding(after hash: PasswordHash?, costliest: Int) -> Range<Int> {
    let most: Int = max(cost, costliest)
    return hash.map { min($0.cost, most)..<most } ?? most..<most + 1
  }

  /// A better hash of a password that matched, if its own is imported, too cheap or not composed.
  /// One that was checked only in part may have a slip in the rest, and is left as it is.
  func upgrade(of hash: PasswordHash?, for password: Secret) throws -> PasswordHash? {
    guard let hash, hash.coversAll(of: password),
      hash.needsUpgrade(cost: cost) || password.revealed.composed.bytes != password.revealed.bytes
    else { return nil }
    return try PasswordHash(hashing: password, cost: cost)
  }

  private func lack(in password: String) -> String? {
    let length: Int = password.unicodeScalars.count
    if length < shortest { return "at least \(shortest) characters" }
    if length > longest { return "at most \(longest) characters" }
    if needsMixedCase,
      !(password.contains(where: \.isUppercase) && password.contains(where: \.isLowercase))
    {
      return "both capital and small letters"
    }
    return needsDigit && !password.contains(where: \.isNumber) ? "a digit" : nil
  }
}
