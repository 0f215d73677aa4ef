import Glibc

/// A file of any size, encrypted a piece at a time. After a heading and a random salt, each piece
/// is sealed with a key made from that salt, its place, and whether it is the last. So none can be
/// altered, moved or cut off unnoticed.
package enum SealedFile {
  private static let heading: [UInt8] = "Pacer sealed 1\n\0".bytes
  private static let saltBytes: Int = 32
  private static let pieceBytes: Int = 1 << 20

  package static func isOne(at path: String) throws -> Bool {
    try Descriptor(reading: path).read(fully: heading.count) == heading
  }

  /// `destination` must exist already, so that its mode is the caller's choice.
  package static func seal(
    _ source: String, to destination: String, with key: SealingKey, checkStop: () throws -> Void
  ) throws {
    let input = try Descriptor(reading: source)
    let output = try Descriptor(path: destination, flags: O_WRONLY | O_TRUNC)
    let salt: [UInt8] = Random.bytes(saltBytes)
    try output.write(heading + salt)
    for index in 0... {
      try checkStop()
      let piece: [UInt8] = try input.read(fully: pieceBytes)
      let isLast: Bool = piece.count < pieceBytes
      try output.write(AESGCM.seal(piece, key: key.sign(label(salt, index, isLast: isLast))))
      if isLast { return }
    }
  }

  package static func open(_ path: String, with key: SealingKey, to write: ([UInt8]) throws -> Void)
    throws
  {
    let input = try Descriptor(reading: path)
    let salt: [UInt8] = try input.read(fully: heading.count + saltBytes).suffix(saltBytes)
    for index in 0... {
      let sealed: [UInt8] = try input.read(fully: pieceBytes + AESGCM.addedBytes)
      let isLast: Bool = sealed.count < pieceBytes + AESGCM.addedBytes
      let keys: [[UInt8]] = key.signatures(of: label(salt, index, isLast: isLast))
      guard let piece = keys.lazy.compactMap({ AESGCM.open(sealed, key: $0) }).first else {
        throw Failure.input(
          "\(path) is damaged or cut short" + (index == 0 ? ", or has another key" : ""),
          remedy: "Check the key, or choose another file.")
      }
      try write(piece)
      if isLast { return }
    }
  }

  private static func label(_ salt: [UInt8], _ index: Int, isLast: Bool) -> [UInt8] {
    "file \(salt.hex) \(index) \(isLast)".bytes
  }
}

extension Descriptor {
  /// Fewer only at the end of the file.
  fileprivate func read(fully count: Int) throws -> [UInt8] {
    var content: [UInt8] = try read(upTo: count)
    while content.count < count, case let more = try read(upTo: count - content.count),
      !more.isEmpty
    {
      content += more
    }
    return content
  }
}
