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
