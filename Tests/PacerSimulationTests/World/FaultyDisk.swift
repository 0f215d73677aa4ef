import CSQLite
import PacerSystem

@testable import PacerStore

/// A layer between SQLite and the real files. It takes over only the files that a simulated process
/// opens in its machine's folder; any other file gets SQLite's own methods, untouched.
enum FaultyDisk {
  static func install() throws {
    // SQLite must be configured as the product does it, before its first use.
    _ = try Connection(filename: ":memory:", calling: "memory")
    guard registration == SQLITE_OK else { throw Failure.work("cannot register the VFS") }
  }

  fileprivate typealias File = UnsafeMutablePointer<sqlite3_file>

  /// What is kept behind SQLite's own part of an open file.
  fileprivate final class Handle {
    let owner: Process
    let isLog: Bool
    let real: sqlite3_io_methods
    let original: UnsafePointer<sqlite3_io_methods>
    let methods: UnsafeMutablePointer<sqlite3_io_methods> = .allocate(capacity: 1)

    init(owner: Process, isLog: Bool, original: UnsafePointer<sqlite3_io_methods>) {
      self.owner = owner
      self.isLog = isLog
      self.original = original
      real = original.pointee
      methods.initialize(to: FaultyDisk.overriding(real))
    }

    deinit { methods.deallocate() }
  }

  nonisolated(unsafe) private static let system: UnsafeMutablePointer<sqlite3_vfs> =
    sqlite3_vfs_find("unix")
  private static let handleOffset: Int = (Int(system.pointee.szOsFile) + 7) / 8 * 8

  private static let registration: Int32 = {
    let layer: UnsafeMutablePointer<sqlite3_vfs> = .allocate(capacity: 1)
    layer.initialize(to: system.pointee)
    layer.pointee.zName = UnsafeRawPointer(("faulty" as StaticString).utf8Start)
      .assumingMemoryBound(to: CChar.self)
    layer.pointee.szOsFile = Int32(handleOffset + 8)
    layer.pointee.xOpen = { _, name, file, flags, outFlags in
      let code: Int32 = FaultyDisk.system.pointee.xOpen(
        FaultyDisk.system, name, file, flags, outFlags)
      guard code == SQLITE_OK, let owner = Process.current, let name, let file,
        let original = file.pointee.pMethods, String(cString: name).hasPrefix(owner.machine.path)
      else { return code }
      let handle = Handle(
        owner: owner, isLog: flags & SQLITE_OPEN_WAL != 0, original: original)
      FaultyDisk.slot(of: file).initialize(to: handle)
      file.pointee.pMethods = UnsafePointer(handle.methods)
      return code
    }
    // A rule's triggers ask SQLite for the time, which it keeps in Julian milliseconds.
    layer.pointee.xCurrentTimeInt64 = { _, time in
      guard let now = Process.current?.machine.trace.clock.now else {
        return FaultyDisk.system.pointee.xCurrentTimeInt64(FaultyDisk.system, time)
      }
      time?.pointee = now.milliseconds + 210_866_760_000_000
      return SQLITE_OK
    }
    return sqlite3_vfs_register(layer, 1)
  }()

  fileprivate static func slot(of file: File) -> UnsafeMutablePointer<Handle> {
    (UnsafeMutableRawPointer(file) + handleOffset).assumingMemoryBound(to: Handle.self)
  }

  private static func overriding(_ real: sqlite3_io_methods) -> sqlite3_io_methods {
    var methods: sqlite3_io_methods = real
    methods.xClose = { file in
      guard let file else { return SQLITE_MISUSE }
      let handle: Handle = FaultyDisk.slot(of: file).move()
      file.pointee.pMethods = handle.original
      return handle.real.xClose(file)
    }
    methods.xRead = { file, buffer, count, offset in
      pass(file, unless: { $0.readFailure() }, to: { $0.xRead(file, buffer, count, offset) })
    }
    methods.xWrite = { file, buffer, count, offset in
      pass(
        file, unless: { $0.writeFailure(at: offset) },
        to: { $0.xWrite(file, buffer, count, offset) })
    }
    methods.xTruncate = { file, size in
      pass(
        file, unless: { $0.owner.isRunning ? nil : SQLITE_IOERR }, to: { $0.xTruncate(file, size) })
    }
    // The machine keeps track of what is durable, so no real sync is needed.
    methods.xSync = { file, _ in pass(file, unless: { $0.syncFailure() }, to: { _ in SQLITE_OK }) }
    methods.xShmLock = { file, index, count, flags in
      pass(
        file, unless: { $0.lockFailure(index: index, flags: flags) },
        to: { $0.xShmLock(file, index, count, flags) })
    }
    return methods
  }
}

private func pass(
  _ file: FaultyDisk.File?, unless failure: (FaultyDisk.Handle) -> Int32?,
  to call: (sqlite3_io_methods) -> Int32
) -> Int32 {
  guard let file else { return SQLITE_MISUSE }
  let handle: FaultyDisk.Handle = FaultyDisk.slot(of: file).pointee
  return failure(handle) ?? call(handle.real)
}

extension FaultyDisk.Handle {
  private static let writeLock: Int32 = 0

  private var machine: Machine { owner.machine }

  func readFailure() -> Int32? {
    !owner.isRunning || machine.strikes(.readError) ? SQLITE_IOERR : nil
  }

  func writeFailure(at offset: Int64) -> Int32? {
    guard owner.isRunning else { return SQLITE_IOERR }
    machine.trace.mix(Int(offset))
    if machine.strikes(.diskFull) { return failing(with: SQLITE_FULL) }
    if owner.isDead(after: .crashBeforeCommit) || machine.strikes(.writeError) {
      return failing(with: SQLITE_IOERR)
    }
    if isLog { machine.unsyncedFrom = min(machine.unsyncedFrom ?? offset, offset) }
    return nil
  }

  func syncFailure() -> Int32? {
    guard owner.isRunning else { return SQLITE_IOERR }
    if owner.isDead(after: .crashBeforeCommit) || machine.strikes(.syncError) {
      return failing(with: SQLITE_IOERR)
    }
    guard isLog else { return nil }
    // The log's header, at 0, is synced by itself.
    let isCommit: Bool = machine.unsyncedFrom ?? 0 > 0
    machine.unsyncedFrom = nil
    if isCommit { _ = owner.isDead(after: .crashAfterCommit) }
    return nil
  }

  /// Unlocking always works, as the kernel would see to for a dead process.
  func lockFailure(index: Int32, flags: Int32) -> Int32? {
    guard flags & SQLITE_SHM_LOCK != 0 else { return nil }
    guard owner.isRunning else { return SQLITE_IOERR }
    guard index == Self.writeLock else { return nil }
    // That lock is real, so SQLite itself refuses.
    if machine.lockHolder != nil { machine.note(.appLock) }
    return machine.strikes(.busy) ? SQLITE_BUSY : nil
  }

  /// A commit that failed never reached the disk, so the checker knows the outcome of each.
  private func failing(with code: Int32) -> Int32 {
    if isLog { machine.loseUnsyncedWrites() }
    return code
  }
}
