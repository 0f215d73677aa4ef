import PacerSystem
import Synchronization

/// What a sandbox's daemon has sent, in full, for an app's tests to read. It is kept in memory so
/// that no link or code ever reaches the store.
package final class SentLog: Sendable {
  private struct State {
    var isOn: Bool = false
    var count: Int = 0
    var entries: ArraySlice<JSON> = []
  }

  /// One for the process, since it must outlast a reload.
  package static let shared: SentLog = SentLog()
  private static let capacity: Int = 1000

  private let state: Mutex<State> = Mutex(State())

  package func turnOn() { state.withLock { $0.isOn = true } }

  func record(_ outgoing: OutgoingMessage, secrets: JSON) {
    state.withLock { state in
      guard state.isOn else { return }
      state.count += 1
      let entry: JSON = [
        "id": state.count, "message": outgoing.message.key, "kind": outgoing.message.kind,
        "channel": outgoing.message.channel, "to": outgoing.recipient.address,
        "queued_at": outgoing.message.createdAt, "subject": outgoing.wording.subject,
        "body": outgoing.wording.body, "short": outgoing.wording.short,
        "unsubscribe_link": outgoing.recipient.unsubscribeLink,
      ]
      state.entries.append(entry.merging(secrets))
      if state.entries.count > Self.capacity { state.entries.removeFirst() }
    }
  }

  /// Oldest first.
  package func page(after cursor: Int?, to address: String?, limit: Int) -> [JSON] {
    let matching: [JSON] = state.withLock { $0.entries }.filter {
      $0["id"].int ?? 0 > cursor ?? 0 && (address == nil || $0["to"].string == address)
    }
    return Array(matching.prefix(limit))
  }
}
