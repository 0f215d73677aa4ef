/// A message's words, ready for its recipient.
package struct Wording: Sendable, Equatable {
  package let language: Language
  /// Always one line.
  package let subject: String
  /// For SMS and push.
  package let short: String
  let passage: Passage
  /// What the button for the message's link says, if the text chooses.
  let button: String?
  /// The name at the top of a mail.
  let brand: String?

  package var body: String { passage.text }
}
