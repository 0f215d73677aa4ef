import CSQLite
import Glibc

/// Zeroes the unused middle of each b-tree page as it is read, and as it is written to the store's
/// file.
///
/// When SQLite rearranges a page it leaves old copies of rows there, and `secure_delete` later
/// overwrites only the live copy. SQLite never reads those bytes. A page goes into the log as it
/// is, since its checksum is already taken; but it was scrubbed when it was read, so it holds no
/// row that had gone by then.
struct PageScrubber {
  /// First, so that a pointer to it is a pointer to the whole.
  private var methods: sqlite3_io_methods
  private let original: UnsafePointer<sqlite3_io_methods>
  /// The store's file, which outlives its log.
  private let database: File

  typealias File = Connection.File

  private enum PageType: UInt8 {
    case indexInterior = 2
    case indexLeaf = 10
    case tableLeaf = 13
  }

  /// Larger files are not scrubbed. An overflow or freelist page starts with a page number, whose
  /// first byte could be mistaken for a `PageType` from page 2^25 on. The limit is half of that, to
  /// allow for pages that are so far only in the log.
  private static let mostPages: Int64 = 1 << 24

  /// It lasts until the connection closes, and covers the log if that is open by now.
  static func install(on connection: Connection) {
    guard let database = connection.file else { return }
    for file in [database, connection.logFile].compactMap({ $0 }) {
      guard let original = file.pointee.pMethods else { continue }
      var methods: sqlite3_io_methods = original.pointee
      methods.xRead = { PageScrubber.read($1, count: $2, at: $3, from: $0) }
      if file == database { methods.xWrite = { PageScrubber.write($1, count: $2, at: $3, to: $0) } }
      methods.xClose = { PageScrubber.close($0) }
      let scrubber: UnsafeMutablePointer<PageScrubber> = .allocate(capacity: 1)
      scrubber.initialize(
        to: PageScrubber(methods: methods, original: original, database: database))
      file.pointee.pMethods = UnsafeRawPointer(scrubber)
        .assumingMemoryBound(to: sqlite3_io_methods.self)
    }
  }

  /// Scrubs pages where they lie in the store's file, counted from 0, and writes no other byte.
  /// The caller must keep checkpoints out. Returns SQLite's result.
  static func scrub(pages: Range<Int>, ofSize size: Int, in file: File) -> Int32 {
    guard let scrubber = scrubber(of: file)?.pointee,
      let read = scrubber.original.pointee.xRead, let write = scrubber.original.pointee.xWrite
    else { return SQLITE_MISUSE }
    let zeros = [UInt8](repeating: 0, count: size)
    var page: [UInt8] = zeros
    for start in pages.lazy.map({ $0 * size }) {
      var code: Int32 = read(file, &page, Int32(size), Int64(start))
      if code == SQLITE_OK, let scraps = page.withUnsafeBytes(scrubber.scraps) {
        code = write(file, zeros, Int32(scraps.count), Int64(start + scraps.lowerBound))
      }
      guard code == SQLITE_OK else { return code }
    }
    return SQLITE_OK
  }

  /// Between the cell pointers and the cells. Nil if that is all zeros, or unless it is a sound
  /// page that can hold text.
  private func scraps(in page: UnsafeRawBufferPointer) -> Range<Int>? {
    func number(at offset: Int) -> Int { Int(page[offset]) << 8 | Int(page[offset + 1]) }
    // Headers, and whole frames of the log, come in other sizes.
    guard page.count >= 512, page.count.nonzeroBitCount == 1, let base = page.baseAddress,
      let type = PageType(rawValue: page[0])
    else { return nil }
    let (header, cells): (Int, Int) = (type == .indexInterior ? 12 : 8, number(at: 3))
    // With auto_vacuum, a pointer map may start with the same byte, and then four zeros.
    guard cells > 0 || type != .indexInterior else { return nil }
    let (start, end): (Int, Int) = (header + 2 * cells, number(at: 5) == 0 ? 65536 : number(at: 5))
    var size: Int64 = 0
    guard start < end, end <= page.count,
      // This runs at every read, and `contains` would look at a byte at a time.
      page[start] != 0 || memcmp(base + start, base + start + 1, end - start - 1) != 0,
      stride(from: header, to: start, by: 2).allSatisfy({ number(at: $0) >= end }),
      database.pointee.pMethods?.pointee.xFileSize?(database, &size) == SQLITE_OK,
      size / Int64(page.count) < Self.mostPages
    else { return nil }
    return start..<end
  }

  private static func read(
    _ bytes: UnsafeMutableRawPointer?, count: Int32, at offset: Int64, from file: File?
  ) -> Int32 {
    guard let bytes, let scrubber = scrubber(of: file),
      let read = scrubber.pointee.original.pointee.xRead
    else { return SQLITE_MISUSE }
    let code: Int32 = read(file, bytes, count, offset)
    let page = UnsafeRawBufferPointer(start: bytes, count: Int(count))
    if code == SQLITE_OK, let scraps = scrubber.pointee.scraps(in: page) {
      memset(bytes + scraps.lowerBound, 0, scraps.count)
    }
    return code
  }

  private static func write(
    _ bytes: UnsafeRawPointer?, count: Int32, at offset: Int64, to file: File?
  ) -> Int32 {
    guard let scrubber = scrubber(of: file), let write = scrubber.pointee.original.pointee.xWrite
    else { return SQLITE_MISUSE }
    let page = UnsafeRawBufferPointer(start: bytes, count: Int(count))
    guard let scraps = scrubber.pointee.scraps(in: page) else {
      return write(file, bytes, count, offset)
    }
    var clean: [UInt8] = Array(page)
    clean.replaceSubrange(scraps, with: repeatElement(0, count: scraps.count))
    return write(file, clean, count, offset)
  }

  private static func close(_ file: File?) -> Int32 {
    guard let file, let scrubber = scrubber(of: file) else { return SQLITE_MISUSE }
    let original: UnsafePointer<sqlite3_io_methods> = scrubber.pointee.original
    file.pointee.pMethods = original
    scrubber.deallocate()
    return original.pointee.xClose?(file) ?? SQLITE_OK
  }

  private static func scrubber(of file: File?) -> UnsafePointer<PageScrubber>? {
    UnsafeRawPointer(file?.pointee.pMethods)?.assumingMemoryBound(to: PageScrubber.self)
  }
}
