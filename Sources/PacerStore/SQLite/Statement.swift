import CSQLite
import Glibc
import PacerSystem

/// Tells SQLite to copy a value before the call returns.
var copyValue: sqlite3_destructor_type { unsafeBitCast(-1, to: sqlite3_destructor_type.self) }

/// A compiled statement.
final class Statement {
  let handle: OpaquePointer
  var isInUse: Bool = false

  lazy var columnNames: [String] = (0..<sqlite3_column_count(handle)).map {
    sqlite3_column_name(handle, $0).map { String(cString: $0) } ?? ""
  }

  private var nextColumn: Int = 0
  private lazy var columnIndices: [String: Int] = Dictionary(zip(columnNames, 0...)) { first, _ in
    first
  }

  init(handle: OpaquePointer) { self.handle = handle }

  deinit { sqlite3_finalize(handle) }

  var text: String { sqlite3_sql(handle).map { String(cString: $0) } ?? "" }

  var parameterNames: [String] {
    (0..<sqlite3_bind_parameter_count(handle)).map {
      sqlite3_bind_parameter_name(handle, $0 + 1).map { String(cString: $0) } ?? "?"
    }
  }

  func bind(_ value: SQLValue, at index: Int32) -> Int32 {
    switch value {
    case .null: sqlite3_bind_null(handle, index)
    case .integer(let number): sqlite3_bind_int64(handle, index, number)
    case .real(let number): sqlite3_bind_double(handle, index, number)
    case .text(let text):
      sqlite3_bind_text(handle, index, text, Int32(clamping: text.utf8.count), copyValue)
    case .blob(let bytes) where bytes.isEmpty: sqlite3_bind_zeroblob(handle, index, 0)
    case .blob(let bytes):
      sqlite3_bind_blob(handle, index, bytes, Int32(clamping: bytes.count), copyValue)
    }
  }

  /// Columns are mostly read in their order, which spares a look-up.
  func index(of name: String) -> Int? {
    let isNext: Bool =
      nextColumn < columnNames.count && columnNames[nextColumn] == name
      && columnIndices.count == columnNames.count
    guard let index = isNext ? nextColumn : columnIndices[name] else { return nil }
    nextColumn = index + 1
    return index
  }

  func column(_ index: Int) -> SQLValue {
    SQLValue(sqlite3_column_value(handle, Int32(index)))
  }
}

extension SQLValue {
  init(_ value: OpaquePointer?) {
    let type: Int32 = sqlite3_value_type(value)
    switch type {
    case SQLITE_INTEGER: self = .integer(sqlite3_value_int64(value))
    case SQLITE_FLOAT: self = .real(sqlite3_value_double(value))
    case SQLITE_TEXT, SQLITE_BLOB:
      let start: UnsafeRawPointer? =
        type == SQLITE_TEXT
        ? UnsafeRawPointer(sqlite3_value_text(value)) : sqlite3_value_blob(value)
      let bytes = UnsafeRawBufferPointer(
        start: start, count: start == nil ? 0 : Int(sqlite3_value_bytes(value)))
      // Invalid UTF-8 is returned as bytes. With replacement characters the text would no longer
      // equal the stored value, so a loop that uses it as a cursor might never end.
      let text: String? = type == SQLITE_TEXT ? String(valid: bytes) : nil
      self = text.map(SQLValue.text) ?? .blob(Array(bytes))
    default: self = .null
    }
  }
}

extension String {
  /// Nil unless it is UTF-8.
  init?(valid bytes: UnsafeRawBufferPointer) {
    // Decoding is several times quicker than validating, and mends each fault with U+FFFD.
    self.init(decoding: bytes, as: UTF8.self)
    let isSame: Bool = withUTF8 { text in
      guard text.count == bytes.count else { return false }
      guard let left = text.baseAddress, let right = bytes.baseAddress else { return true }
      return memcmp(left, right, text.count) == 0
    }
    guard isSame else { return nil }
  }
}

/// A key for compiled statements. Hashing all of a long text would cost more than running it.
struct StatementText: Hashable {
  private let text: String

  init(_ text: String) { self.text = text }

  func hash(into hasher: inout Hasher) {
    var text: String = text
    let sample: Int = text.withUTF8 { bytes in
      stride(from: 0, to: min(bytes.count, 256), by: 5).reduce(bytes.count) {
        $0 &* 31 &+ Int(bytes[$1])
      }
    }
    hasher.combine(sample)
  }
}
