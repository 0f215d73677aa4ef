import PacerSystem

/// One line with the placeholders of a message text, for words that are shown and not sent.
package struct Phrase: Parsable, Sendable {
  private let template: Template

  package init(parsing text: String) throws {
    template = try TemplateParser.parse([(text, 1)], path: "phrase")
  }

  package func filled(with values: JSON, in language: Language) throws -> String {
    try template.filled(in: Template.Context(values: values, language: language, zone: .utc))
  }
}
