import PacerStore
import PacerSystem

/// Where a call takes place. It lets anyone in, so no error quotes it.
package struct JoinLink: Sendable, Equatable, StoredAsText, JSONText {
  /// A new link, or none in place of the one that there is.
  package struct Edit: Parsable, Sendable {
    let link: JoinLink?

    package init(parsing text: String) throws {
      link = ["", "none"].contains(text.trimmed.lowercased()) ? nil : try JoinLink(parsing: text)
    }

    func link(within settings: BookingSettings) throws -> JoinLink? {
      guard link?.description.utf8.count ?? 0 <= settings.longestLink else {
        throw Failure.input(
          "the link is longer than \(settings.longestLink.counting("byte"))",
          remedy: "Use a shorter one, or raise [Bookings] LongestLink.")
      }
      return link
    }
  }

  /// As it was given, since some services keep the room's key in the fragment.
  package let description: String

  package static let schema: Schema = .string(example: "https://meet.example.com/a")

  private static let scheme: String = "https://"

  package init(parsing text: String) throws {
    description = text.trimmed
    let rest: Substring = description.dropFirst(Self.scheme.count)
    let authority: Substring = rest.prefix { !"/?#".contains($0) }
    guard description.lowercased().hasPrefix(Self.scheme) else {
      throw Self.invalid("does not start with \(Self.scheme)")
    }
    guard rest.utf8.allSatisfy({ (0x21...0x7E).contains($0) && !#""<>\"#.utf8.contains($0) }) else {
      throw Self.invalid("holds a space or another character that must be percent-encoded")
    }
    // Anything else, such as a user name, could hide where the link leads.
    guard let first = authority.first, first.isLetter || first.isNumber,
      authority.allSatisfy({ $0.isLetter || $0.isNumber || ".-_:".contains($0) })
    else { throw Self.invalid("does not begin with a plain host name") }
  }

  private static func invalid(_ problem: String) -> Failure {
    .input("the link \(problem)", remedy: "Write it like https://meet.example.com/room, or none.")
  }
}
