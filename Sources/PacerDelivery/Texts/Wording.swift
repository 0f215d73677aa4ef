/// A message's words, ready for its recipient.
package struct Wording: Sendable {
  let pack: LanguagePack
  /// Always one line.
  package let subject: String
  /// For SMS and push.
  package let short: String
  let passage: Passage
  /// What the button for the message's link says, if the text chooses.
  let button: String?
  /// The name at the top of a mail.
  let brand: String?

  package var language: Language { pack.language }
  package var body: String { passage.text }

  /// One of the words that every mail shares. They have no placeholders to fill.
  func mailWords(_ key: String) -> String { pack.phrases["mail_\(key)"]?.fixedText ?? "" }
}
