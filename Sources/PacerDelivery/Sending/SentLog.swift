import PacerSystem
import PacerTime
import Synchronization

/// What a sandbox's daemon has sent, in full, for an app's tests to read. It is kept in memory so
/// that no link or code ever reaches the store.
package final class SentLog: Sendable {
  package struct SentMessage: Record {
    package let id: Int
    let message: MessageKey
    let kind: String
    let channel: Channel
    let to: String
    let queuedAt: Instant
    let subject: String
    let body: String
    let short: String
    let unsubscribeLink: String?
    @Inline var secrets: Secrets
  }

  struct Secrets: Record {
    @Omitted var link: String?
    @Omitted var code: String?
  }

  private static let capacity: Int = 1000

  private let entries: Mutex<ArraySlice<SentMessage>> = .init([])

  package init() {}

  func record(_ outgoing: OutgoingMessage, secrets: [String: String]) {
    let (message, wording): (QueuedMessage, Wording) = (outgoing.message, outgoing.wording)
    entries.withLock { entries in
      entries.append(
        SentMessage(
          id: (entries.last?.id ?? 0) + 1, message: message.key, kind: message.kind,
          channel: message.channel,
          to: outgoing.recipient.address, queuedAt: message.createdAt, subject: wording.subject,
          body: wording.body, short: wording.short,
          unsubscribeLink: outgoing.recipient.unsubscribeLink,
          secrets: Secrets(link: secrets["link"], code: secrets["code"])))
      if entries.count > Self.capacity { entries.removeFirst() }
    }
  }

  /// Oldest first.
  package func page(after cursor: Int?, to address: String?, limit: Int) -> [SentMessage] {
    let matching: [SentMessage] = entries.withLock { $0 }.filter {
      $0.id > cursor ?? 0 && (address == nil || $0.to == address)
    }
    return Array(matching.prefix(limit))
  }
}
