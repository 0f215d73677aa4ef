import PacerMembers
import PacerSystem

/// Works out from a whole column whether its dates put the day or the month first.
struct DateColumn {
  private typealias Sighting = (line: Int, text: String)

  private let statedOrder: DateOrder?
  private var proofs: [DateOrder: Sighting] = [:]
  private var firstAmbiguous: Sighting?

  init(statedOrder: DateOrder?) { self.statedOrder = statedOrder }

  var order: DateOrder? { statedOrder ?? (proofs.count == 1 ? proofs.keys.first : nil) }

  /// Throws if the text is no date, whichever the order turns out to be.
  mutating func check(_ text: String, line: Int) throws {
    let date = try WrittenDate(parsing: text)
    _ = try date.moment(order: statedOrder ?? (date.isAmbiguous ? .dayFirst : nil))
    if let order = date.provenOrder, proofs[order] == nil { proofs[order] = (line, text) }
    if date.isAmbiguous, firstAmbiguous == nil { firstAmbiguous = (line, text) }
  }

  /// What is wrong with the column as a whole, once every row has been checked.
  var fault: (line: Int, failure: Failure)? {
    guard order == nil else { return nil }
    let clash: [Sighting] = proofs.values.sorted { $0.line < $1.line }
    if let earlier = clash.first, let later = clash.last {
      let cause: String =
        "\(later.text.quoted) has day and month the other way round from "
        + "\(earlier.text.quoted) on line \(earlier.line)"
      return (later.line, .input(cause, remedy: "Write them all like 2026-01-31."))
    }
    return firstAmbiguous.map { line, text in
      let cause: String =
        "\(text.quoted) is ambiguous: no date in the column shows whether day or month comes first"
      return (line, .input(cause, remedy: "Add --date-order dmy or --date-order mdy."))
    }
  }
}
