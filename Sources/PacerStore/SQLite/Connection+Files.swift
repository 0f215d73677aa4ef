import CSQLite

extension Connection {
  typealias File = UnsafeMutablePointer<sqlite3_file>

  /// SQLite's own handle on the store's file. Closing any other would drop the process's locks.
  var file: File? { file(SQLITE_FCNTL_FILE_POINTER) }
  /// The same for the write-ahead log, which is opened by the first read.
  var logFile: File? { file(SQLITE_FCNTL_JOURNAL_POINTER) }

  /// Calls a method of one of those files, and throws unless it succeeds.
  func call(on file: File?, to action: String, _ method: (File, sqlite3_io_methods) -> Int32) throws
  {
    var code: Int32 = SQLITE_MISUSE
    if let file, let methods = file.pointee.pMethods { code = method(file, methods.pointee) }
    guard code != SQLITE_OK else { return }
    let message = String(cString: sqlite3_errstr(code))
    throw StoreError(code: code, message: message, path: path, statement: action)
  }

  private func file(_ request: Int32) -> File? {
    var file: File?
    return sqlite3_file_control(handle, "main", request, &file) == SQLITE_OK ? file : nil
  }
}
