import PacerSystem
import PacerTime

/// Starting libcrypto and listing the zone files are a sixth of the work of a tick that finds
/// nothing due. Another thread does both while the settings and job files are read.
struct WarmUp {
  private let done: Mailbox<Void> = .init()

  /// Errors are ignored, since the work itself makes the same calls and reports them.
  init() {
    let started: Void? = try? Thread.detach { [done] in
      _ = Digest.sha256([])
      _ = try? ZoneDatabase.editionInUse()
      done.close()
    }
    if started == nil { done.close() }
  }

  /// The process must not exit while that thread is inside libcrypto.
  func wait() { _ = done.take() }
}
