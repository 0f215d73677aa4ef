import CSQLite

/// Zeroes the unused middle of each b-tree page on its way from the log to the store's file.
///
/// When SQLite rearranges a page it leaves old copies of rows there, and `secure_delete` later
/// overwrites only the live copy. SQLite never reads those bytes. The log's own pages stay as they
/// are, since their checksums are already taken.
struct PageScrubber {
  /// First, so that a pointer to it is a pointer to the whole.
  private var methods: sqlite3_io_methods
  private let original: UnsafePointer<sqlite3_io_methods>

  private typealias File = UnsafeMutablePointer<sqlite3_file>

  private enum PageType: UInt8 {
    case indexInterior = 2
    case indexLeaf = 10
    case tableLeaf = 13
  }

  /// Larger files are not scrubbed. An overflow or freelist page starts with a page number, whose
  /// first byte could be mistaken for a `PageType` from page 2^25 on. The limit is half of that, to
  /// allow for pages that are so far only in the log.
  private static let mostPages: Int64 = 1 << 24

  /// It lasts until the connection closes.
  static func install(on connection: Connection) {
    guard let file = connection.file, let original = file.pointee.pMethods else { return }
    var methods: sqlite3_io_methods = original.pointee
    methods.xWrite = { PageScrubber.write($1, count: $2, at: $3, to: $0) }
    methods.xClose = { PageScrubber.close($0) }
    let scrubber: UnsafeMutablePointer<PageScrubber> = .allocate(capacity: 1)
    scrubber.initialize(to: PageScrubber(methods: methods, original: original))
    file.pointee.pMethods = UnsafeRawPointer(scrubber)
      .assumingMemoryBound(to: sqlite3_io_methods.self)
  }

  /// Between the cell pointers and the cells. Nil unless it is a sound page that can hold text.
  private static func gap(in page: UnsafeRawBufferPointer) -> Range<Int>? {
    func number(at offset: Int) -> Int { Int(page[offset]) << 8 | Int(page[offset + 1]) }
    guard page.count >= 512, let type = PageType(rawValue: page[0]) else { return nil }
    let (header, cells): (Int, Int) = (type == .indexInterior ? 12 : 8, number(at: 3))
    // With auto_vacuum, a pointer map may start with the same byte, and then four zeros.
    guard cells > 0 || type != .indexInterior else { return nil }
    let (start, end): (Int, Int) = (header + 2 * cells, number(at: 5) == 0 ? 65536 : number(at: 5))
    guard start < end, end <= page.count,
      stride(from: header, to: start, by: 2).allSatisfy({ number(at: $0) >= end })
    else { return nil }
    return start..<end
  }

  private static func write(
    _ bytes: UnsafeRawPointer?, count: Int32, at offset: Int64, to file: File?
  )
    -> Int32
  {
    guard let original = scrubber(of: file)?.pointee.original.pointee, let write = original.xWrite
    else { return SQLITE_MISUSE }
    let page = UnsafeRawBufferPointer(start: bytes, count: Int(count))
    var size: Int64 = 0
    guard let gap = gap(in: page), page[gap].contains(where: { $0 != 0 }),
      original.xFileSize?(file, &size) == SQLITE_OK, size / Int64(count) < mostPages
    else { return write(file, bytes, count, offset) }
    var clean: [UInt8] = Array(page)
    clean.replaceSubrange(gap, with: repeatElement(0, count: gap.count))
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
