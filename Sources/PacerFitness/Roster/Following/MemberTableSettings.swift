import PacerDelivery
import PacerMembers
import PacerSystem

/// The keys under `[Members]` that name the app's own table of users.
struct MemberTableSettings: SectionSettings {
  struct Wish: Record, Equatable {
    let table: String
    let choices: ColumnChoices
    /// Of phone numbers that have no country code.
    let country: String?
  }

  static let section: String = "Members"

  /// Nil if the members follow no table.
  let wish: Wish?
  /// The line that names the table.
  let place: String

  init(_ section: SettingsSection) throws {
    let table: String? = try section.optional("Table")
    let columns: [ColumnList] = try section.all("Columns")
    let choices = ColumnChoices(named: columns.flatMap(\.all), ignored: try section.list("Ignore"))
    let country: String? = try section.optional("Country") { text in
      _ = try Country(parsing: text)
      return text
    }
    place = section.place(of: "Table")
    guard table != nil || choices == ColumnChoices() && country == nil else {
      throw Failure.input("Table: no value is given", remedy: "Name the app's table of users.")
        .at(place)
    }
    wish = table.map { Wish(table: $0, choices: choices, country: country) }
  }
}

/// `email=mail, timezone=tz`, with or without the commas.
private struct ColumnList: Parsable {
  let all: [ColumnChoices.Choice]

  init(parsing text: String) throws {
    let tight: String = text.split(separator: "=", omittingEmptySubsequences: false).map(\.trimmed)
      .joined(separator: "=")
    all = try tight.split(separator: ",").flatMap { part in
      part.count { $0 == "=" } > 1 ? part.split(separator: " ") : [part]
    }.filter { !$0.trimmed.isEmpty }.map { try ColumnChoices.Choice(parsing: String($0)) }
  }
}
