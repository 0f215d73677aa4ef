import Glibc

/// What a process learns from the operating system that differs from run to run. A simulation
/// answers in its place, and so can play several processes on one thread and replay them exactly.
package protocol StandInSystem: AnyObject {
  var process: ProcessIdentity { get }
  var monotonicMicroseconds: Int { get }

  func isAlive(_ process: ProcessIdentity) -> Bool
  /// Takes the work of a new thread, to do at a moment of its own choosing.
  func detach(_ body: @escaping @Sendable () -> Void) throws
  func sleep(microseconds: Int)
  func randomBytes(_ count: Int) -> [UInt8]
  func log(_ line: String)
}

extension StandInSystem {
  /// Answers for the calling thread, and for no other, until `body` returns.
  package func standingIn<Value>(_ body: () throws -> Value) rethrows -> Value {
    let outer: UnsafeMutableRawPointer? = pthread_getspecific(standInKey)
    var system: any StandInSystem = self
    return try withUnsafePointer(to: &system) { pointer in
      pthread_setspecific(standInKey, pointer)
      defer { pthread_setspecific(standInKey, outer) }
      return try body()
    }
  }
}

extension Thread {
  /// Nil while the real system answers.
  package static var standIn: (any StandInSystem)? {
    pthread_getspecific(standInKey)?.load(as: (any StandInSystem).self)
  }
}

private let standInKey: pthread_key_t = {
  var key = pthread_key_t()
  precondition(pthread_key_create(&key, nil) == 0, "the process has no thread keys left")
  return key
}()
