import PacerSystem

/// One record as labelled lines, indented where it nests.
enum Outline {
  static func render(_ record: some JSONValue) -> String {
    lines(of: record.json).joined(separator: "\n")
  }

  private static func lines(of record: JSON) -> [String] {
    let width: Int = record.fields.map(\.name.asLabel.count).max() ?? 0
    return record.fields.flatMap { field -> [String] in
      let label: String = field.name.asLabel
      guard let block = block(for: field.value) else {
        return ["\(label.filled(to: width))  \(field.value.forPeople)"]
      }
      return [label] + block.map { "  " + $0 }
    }
  }

  /// Nil for a value that fits beside its label.
  private static func block(for value: JSON) -> [String]? {
    if let text = value.string {
      return text.contains("\n") ? text.split(whereSeparator: \.isNewline).map(\.printable) : nil
    }
    if value.elements.contains(where: { !$0.fields.isEmpty }) {
      return value.elements.flatMap { element in
        (block(for: element) ?? [element.forPeople]).enumerated().map {
          ($0.offset == 0 ? "- " : "  ") + $0.element
        }
      }
    }
    return value.fields.isEmpty || value.forPeople.count <= 60 ? nil : lines(of: value)
  }
}
