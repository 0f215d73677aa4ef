import PacerSystem
import PacerTime

/// SMS and WhatsApp, which differ only in a prefix on the numbers and in templates.
struct Twilio: WebService {
  static let name: String = "twilio"
  static let title: String = "Twilio"
  static let keys: [String] = [
    "AccountSid", "AuthToken", "AuthTokenFile", "From", "MessagingServiceSid",
  ]

  private static let optedOut: Int = 21610
  private static let busy: Set<Int> = [20429, 21611]
  /// About our sender, so every other message would be refused too.
  private static let badSender: Set<Int> = [21212, 21603, 21660, 63007]
  private static let validSeconds: ClosedRange<Int> = 1...36_000

  let base: WebAddress
  private let account: String
  private let token: Secret
  private let prefix: String
  private let origin: RequestBody.Field
  private let template: String?

  init(_ section: SettingsSection) throws {
    let isWhatsApp: Bool = section.name == Channel.whatsapp.sectionName
    base = try section.serviceAddress(default: "https://api.twilio.com")
    account = try section.required("AccountSid")
    token = try section.requiredSecret("AuthToken")
    prefix = isWhatsApp ? "whatsapp:" : ""
    template = isWhatsApp ? try section.optional("ContentSid") : nil
    if let service: String = try section.optional("MessagingServiceSid") {
      origin = ("MessagingServiceSid", service)
      return
    }
    let written: String = try section.required("From")
    let sender = String(written.trimmingPrefix(prefix))
    // An SMS may also come from a short code or a name.
    let isNumber: Bool = isWhatsApp || sender.hasPrefix("+")
    let from: String = try locating("\(section.place(of: "From")): From") {
      isNumber ? try PhoneNumber(parsing: sender).description : sender
    }
    origin = ("From", prefix + from)
  }

  func send(_ outgoing: OutgoingMessage, over link: WebLink) throws -> SendResult {
    let reply: HTTPReply = try link.post(
      .form(fields(outgoing)),
      to: base.appending("2010-04-01", "Accounts", account, "Messages.json"),
      headers: .basic(account, token))
    let document: JSON = reply.document
    if reply.isSuccess { return .sent("queued by Twilio as \(document["sid"].string ?? "?")") }
    guard let code = document["code"].int else { return reply.refusal() }
    let explanation: String = "error \(code): \(document["message"].plainText)"
    let answer: String = reply.answer(explanation)
    if code == Self.optedOut { return .undeliverable(answer) }
    if Self.busy.contains(code) { return .retry(answer, after: reply.requestedWait) }
    return Self.badSender.contains(code) ? .down(answer) : reply.refusal(explanation)
  }

  private func fields(_ outgoing: OutgoingMessage) throws -> [RequestBody.Field] {
    let number = try PhoneNumber(parsing: outgoing.recipient.address)
    var fields: [RequestBody.Field] = [("To", prefix + number.description), origin]
    if let template {
      // WhatsApp refuses line breaks, tabs and runs of spaces in a variable.
      let words: [Substring] = outgoing.wording.short.split(whereSeparator: \.isWhitespace)
      let variables: JSON = ["1": words.joined(separator: " ")]
      fields += [("ContentSid", template), ("ContentVariables", variables.text)]
    } else {
      fields.append(("Body", outgoing.wording.short))
    }
    // Otherwise Twilio keeps trying for ten hours, long after a code has expired.
    if let life = outgoing.validFor {
      fields.append(("ValidityPeriod", "\(life.wholeSeconds.clamped(to: Self.validSeconds))"))
    }
    return fields
  }
}
