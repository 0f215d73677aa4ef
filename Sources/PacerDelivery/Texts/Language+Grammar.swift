import PacerSystem
import PacerTime

/// The plural categories of Unicode's CLDR.
enum PluralForm: String, Choice {
  case zero, one, two, few, many, other

  static let noun: String = "plural form"
}

enum TimeFormat: String, Choice {
  case time, date, datetime

  static let noun: String = "format"
}

extension Language {
  func pluralForm(of count: Int) -> PluralForm {
    switch (self, count.magnitude, count.magnitude % 100) {
    case (_, 1, _): .one
    case (.ar, 0, _): .zero
    case (.ar, 2, _): .two
    case (.ar, _, 3...10): .few
    case (.ar, _, 11...99): .many
    default: .other
    }
  }

  func words(for date: CivilDate) -> String {
    "\(date.day) \(monthNames.split(separator: " ")[date.month - 1]) \(date.year)"
  }

  func words(for local: CivilTime, as format: TimeFormat) -> String {
    let time: String = "\(local.time.hour.padded(to: 2)):\(local.time.minute.padded(to: 2))"
    return switch format {
    case .time: time
    case .date: words(for: local.date)
    case .datetime: words(for: local.date) + dateTimeJoiner + time
    }
  }

  private var dateTimeJoiner: String {
    switch self {
    case .en: " at "
    case .ar: " الساعة "
    case .tr: " "
    }
  }

  private var monthNames: String {
    switch self {
    case .en:
      "January February March April May June July August September October November December"
    case .ar: "يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر"
    case .tr: "Ocak Şubat Mart Nisan Mayıs Haziran Temmuz Ağustos Eylül Ekim Kasım Aralık"
    }
  }
}

/// The words that every mail shares.
extension Language {
  /// The value of HTML's `dir` attribute.
  package var direction: String { self == .ar ? "rtl" : "ltr" }

  var openLink: String {
    switch self {
    case .en: "Open the link"
    case .ar: "افتح الرابط"
    case .tr: "Bağlantıyı aç"
    }
  }

  var unsubscribeQuestion: String {
    switch self {
    case .en: "Don't want messages like this one?"
    case .ar: "لا تريد تلقي رسائل كهذه؟"
    case .tr: "Bu tür iletileri almak istemiyor musunuz?"
    }
  }

  /// Avoids the words for a paid subscription, which this does not end.
  var unsubscribe: String {
    switch self {
    case .en: "Unsubscribe"
    case .ar: "أوقف هذه الرسائل"
    case .tr: "Bu iletileri kapatın"
    }
  }
}
