import PacerSystem
import PacerTime

/// The Gregorian months in English, Turkish, and the Arabic of Egypt, the Levant and the Maghreb.
enum MonthName {
  private static let lists: [String] = [
    CivilDate.monthNames.joined(separator: ","),
    "Ocak,Şubat,Mart,Nisan,Mayıs,Haziran,Temmuz,Ağustos,Eylül,Ekim,Kasım,Aralık",
    "يناير,فبراير,مارس,أبريل,مايو,يونيو,يوليو,أغسطس,سبتمبر,أكتوبر,نوفمبر,ديسمبر",
    "كانون الثاني,شباط,آذار,نيسان,أيار,حزيران,تموز,آب,أيلول,تشرين الأول,تشرين الثاني,كانون الأول",
    "جانفي,فيفري,مارس,أفريل,ماي,جوان,جويلية,أوت,شتنبر,أكتوبر,نونبر,دجنبر",
    ",,,,,يونية,يولية,غشت",
    ",,,,,,يوليوز",
  ]
  private static let all: [(name: String, number: Int)] = lists.flatMap { list in
    zip(list.split(separator: ",", omittingEmptySubsequences: false).map(\.looselyFolded), 1...)
  }

  /// Of a whole name, or of three letters or more that start the name of only one month.
  static func number(of word: Substring) -> Int? {
    guard word.first?.isLetter == true else { return nil }
    let start: String = word.looselyFolded
    let months = Set<Int>(
      all.filter { start.count < 3 ? $0.name == start : $0.name.hasPrefix(start) }.map(\.number))
    return months.count == 1 ? months.first : nil
  }
}
