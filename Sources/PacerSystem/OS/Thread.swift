import Glibc

package enum Thread {
  private final class Work {
    let body: @Sendable () -> Void

    init(_ body: @escaping @Sendable () -> Void) { self.body = body }
  }

  package static func detach(_ body: @escaping @Sendable () -> Void) throws {
    if let standIn { return try standIn.detach(body) }
    let work: Unmanaged<Work> = .passRetained(Work(body))
    var thread = pthread_t()
    let code: Int32 = pthread_create(&thread, nil, Thread.entry, work.toOpaque())
    guard code == 0 else {
      work.release()
      throw Failure.system("cannot start a thread", code: code)
    }
    pthread_detach(thread)
  }

  package static func sleep(microseconds: Int) {
    if let standIn { return standIn.sleep(microseconds: microseconds) }
    usleep(UInt32(clamping: microseconds))
  }

  private static let entry: @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? =
    { context in
      if let context { Unmanaged<Work>.fromOpaque(context).takeRetainedValue().body() }
      return nil
    }
}
